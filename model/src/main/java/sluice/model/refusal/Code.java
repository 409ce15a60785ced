package sluice.model.refusal;

/** The kinds of refusal. Where Slurm has a message for one, it is kept to the letter. */
public enum Code {
    ACCESS_DENIED("Access/permission denied"),
    INVALID_JOB_ID("Invalid job id specified"),
    INVALID_PARTITION("Invalid partition name specified"),
    NO_DEFAULT_PARTITION("No partition specified or system default partition"),
    PARTITION_UNAVAILABLE("Required partition not available (inactive or drain)"),
    PARTITION_IN_USE("Partition is in use"),
    DUPLICATE_PARTITION("Duplicate partition name"),
    INVALID_NODE_NAME("Invalid node name specified"),
    INVALID_NODE_STATE("Invalid node state specified"),
    INVALID_NODE_COUNT("Node count specification invalid"),
    INVALID_FEATURE("Invalid feature specification"),
    INVALID_PREFERENCE("Invalid preferred feature specification"),
    INVALID_GRES("Invalid generic resource (gres) specification"),
    INVALID_LICENSE("Invalid license specification"),
    INVALID_ARRAY("Invalid job array specification"),
    INVALID_TIME_LIMIT("Requested time limit is invalid (missing or exceeds some limit)"),
    INVALID_LEAST_TIME("Invalid time-min specification (exceeds job's time or other limits)"),
    INVALID_RESERVATION("Requested reservation is invalid"),
    RESERVATION_ACCESS("Access denied to requested reservation"),
    RESERVATION_IN_USE("Requested reservation is in use"),
    RESERVATION_OVERLAP("Requested reservation overlaps with another reservation"),
    DUPLICATE_RESERVATION("Duplicate reservation name"),
    RESERVATION_STARTED("Reservation already started"),
    INVALID_TIME("Invalid time specified"),
    INVALID_USER("Invalid user id"),
    GROUP_NOT_PERMITTED("User's group not permitted to use this partition"),
    INVALID_ACCOUNT("Invalid account or account/partition combination specified"),
    INVALID_QOS("Invalid qos specification"),
    /** Slurm precedes this one with the limit's reason, which is what the cause has before its colon. */
    ACCOUNTING_POLICY("Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"),
    /** For a job that may not wait. Slurm does not name the limit then. */
    HELD_BY_POLICY("Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"),
    INVALID_NICE("Invalid --nice value"),
    DEPENDENCY_PROBLEM("Job dependency problem"),
    CIRCULAR_DEPENDENCY("Circular job dependency"),
    NODE_CONFIGURATION("Requested node configuration is not available"),
    /** Slurm precedes this one with "Memory specification can not be satisfied". */
    MEMORY_UNAVAILABLE("Requested node configuration is not available"),
    /** Slurm precedes this one with "CPU count per node can not be satisfied". */
    CPUS_UNAVAILABLE("Requested node configuration is not available"),
    /** Slurm precedes this one with "Temporary disk specification can not be satisfied". */
    DISK_UNAVAILABLE("Requested node configuration is not available"),
    /** Slurm precedes this one with "Socket, core and/or thread specification can not be satisfied". */
    PROCESSORS_UNAVAILABLE("Requested node configuration is not available"),
    MEMORY_OVER_LIMIT("Memory required by task is not available"),
    TOO_MANY_CPUS("More processors requested than permitted"),
    PROLOG_RUNNING("Prolog is still running"),
    NODES_BUSY("Requested nodes are busy"),
    JOB_PENDING("Job is pending execution"),
    JOB_NOT_PENDING("Job is no longer pending execution"),
    JOB_FINISHED("Job has already finished"),
    PART_OF_HET_JOB("Operation not permitted on individual component of heterogeneous job"),
    ALREADY_DONE("Job/step already completing or completed"),
    JOB_SUSPENDED("Job is current suspended, requested operation disabled"),
    JOB_NOT_SUSPENDED("Job is not suspended"),
    DISABLED("Requested operation is presently disabled"),
    BATCH_ONLY("Only batch jobs are accepted or processed"),
    UNREACHABLE("Unable to contact slurm controller (connect failure)"),
    /** Text that does not follow its grammar. The command that read it knows Slurm's wording for the option. */
    BAD_VALUE(""),
    /** One of Sluice's own size limits; the cause names it. */
    OVER_LIMIT(""),
    /** Something that Slurm does and Sluice does not. */
    UNSUPPORTED(""),
    /** The command was worked out from records that have since changed. */
    CHANGED_MEANWHILE(""),
    /** The store cannot commit, so nothing was changed. */
    STORE_FAILED("");

    private final String slurmWording;

    Code(String slurmWording) {
        this.slurmWording = slurmWording;
    }

    /** Empty if Slurm has no such message. */
    public String slurmWording() {
        return slurmWording;
    }
}
