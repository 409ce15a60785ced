package sluice.model.account;

/** The kinds of limit, in the order in which they are checked. One row gives a limit its rule, its keys and its column. */
public enum Limit {
    GRP_SUBMIT(Scope.GROUP, Measure.SUBMITTED, "GrpSubmit", "GrpSubmitJobs"),
    MAX_SUBMIT(Scope.ASSOCIATION, Measure.SUBMITTED, "MaxSubmit", "MaxSubmitJobs"),
    MAX_SUBMIT_PER_ACCOUNT(Scope.ACCOUNT, Measure.SUBMITTED, "MaxSubmitPA", "MaxSubmitJobsPerAccount"),
    MAX_SUBMIT_PER_USER(Scope.USER, Measure.SUBMITTED, "MaxSubmitPU", "MaxSubmitJobsPerUser"),
    GRP_JOBS(Scope.GROUP, Measure.JOBS, "GrpJobs", "GrpJobs"),
    GRP_WALL(Scope.GROUP, Measure.WALL, "GrpWall", "GrpWall"),
    MAX_JOBS(Scope.ASSOCIATION, Measure.JOBS, "MaxJobs", "MaxJobs"),
    MAX_JOBS_PER_ACCOUNT(Scope.ACCOUNT, Measure.JOBS, "MaxJobsPA", "MaxJobsPerAccount"),
    MAX_JOBS_PER_USER(Scope.USER, Measure.JOBS, "MaxJobsPU", "MaxJobsPerUser"),
    MAX_WALL(Scope.JOB, Measure.WALL, "MaxWall", "MaxWallDurationPerJob"),
    GRP_TRES_MINS(Scope.GROUP, Measure.TRES_MINUTES, "GrpTRESMins", "GrpTRESMins"),
    GRP_TRES(Scope.GROUP, Measure.TRES, "GrpTRES", "GrpTRES"),
    GRP_TRES_RUN_MINS(Scope.GROUP, Measure.TRES_MINUTES_LEFT, "GrpTRESRunMins", "GrpTRESRunMins"),
    MAX_TRES_MINS(Scope.JOB, Measure.TRES_MINUTES, "MaxTRESMins", "MaxTRESMinsPerJob"),
    MAX_TRES(Scope.JOB, Measure.TRES, "MaxTRES", "MaxTRESPerJob"),
    MAX_TRES_PER_NODE(Scope.NODE, Measure.TRES, "MaxTRESPerNode", "MaxTRESPerNode"),
    MIN_TRES(Scope.JOB, Measure.TRES, "MinTRES", "MinTRESPerJob"),
    MAX_TRES_PER_ACCOUNT(Scope.ACCOUNT, Measure.TRES, "MaxTRESPA", "MaxTRESPerAccount"),
    MAX_TRES_PER_USER(Scope.USER, Measure.TRES, "MaxTRESPU", "MaxTRESPerUser"),
    GRP_ACCRUE(Scope.GROUP, Measure.UNENFORCED, "GrpJobsAccrue", "GrpJobsAccrue"),
    MAX_ACCRUE(Scope.ASSOCIATION, Measure.UNENFORCED, "MaxJobsAccrue", "MaxJobsAccrue"),
    MAX_ACCRUE_PER_ACCOUNT(Scope.ACCOUNT, Measure.UNENFORCED, "MaxJobsAccruePA", "MaxJobsAccruePerAccount"),
    MAX_ACCRUE_PER_USER(Scope.USER, Measure.UNENFORCED, "MaxJobsAccruePU", "MaxJobsAccruePerUser"),
    MIN_PRIORITY(Scope.JOB, Measure.UNENFORCED, "MinPrioThres", "MinPrioThreshold");

    /** Whose jobs count against it. */
    public enum Scope {
        JOB,
        /** What one job has on one node. */
        NODE,
        /** All of a QOS, or of an association and those beneath it. */
        GROUP,
        /** Each user's association by itself. Only associations have these. */
        ASSOCIATION,
        /** Each user in a QOS. */
        USER,
        /** Each account in a QOS. */
        ACCOUNT
    }

    public enum Measure {
        /** Running jobs. */
        JOBS,
        /** Waiting and running jobs. */
        SUBMITTED,
        /** Minutes. */
        WALL,
        TRES,
        TRES_MINUTES,
        /** Those that running jobs have left before their time limits. */
        TRES_MINUTES_LEFT,
        /** Kept and shown so that a site's dump loads, and nothing more. */
        UNENFORCED
    }

    private final Scope scope;
    private final Measure measure;
    private final String heading;
    private final String longName;

    Limit(Scope scope, Measure measure, String heading, String longName) {
        this.scope = scope;
        this.measure = measure;
        this.heading = heading;
        this.longName = longName;
    }

    public Scope scope() {
        return scope;
    }

    public Measure measure() {
        return measure;
    }

    public String heading() {
        return heading;
    }

    public String longName() {
        return longName;
    }

    public boolean isPerTres() {
        return measure == Measure.TRES || measure == Measure.TRES_MINUTES || measure == Measure.TRES_MINUTES_LEFT;
    }

    /** Whether it is used up by what has run, and comes back only by decay or a reset. */
    public boolean isBudget() {
        return this == GRP_TRES_MINS || this == GRP_WALL;
    }

    public boolean suitsAssociations() {
        return scope != Scope.USER && scope != Scope.ACCOUNT && this != MIN_TRES;
    }

    public boolean suitsQos() {
        return scope != Scope.ASSOCIATION;
    }

    /** The limit of associations that it takes the place of when a QOS has it. */
    public Limit overrides() {
        return switch (this) {
            case MAX_JOBS_PER_USER, MAX_JOBS_PER_ACCOUNT -> MAX_JOBS;
            case MAX_SUBMIT_PER_USER, MAX_SUBMIT_PER_ACCOUNT -> MAX_SUBMIT;
            default -> this;
        };
    }
}
