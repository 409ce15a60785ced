package sluice.model.job;

/** Why a job waits, or why it failed, in Slurm's words. */
public enum Reason {
    NONE("None"),
    PRIORITY("Priority"),
    RESOURCES("Resources"),
    LICENSES("Licenses"),
    DEPENDENCY("Dependency"),
    DEPENDENCY_NEVER_SATISFIED("DependencyNeverSatisfied"),
    HELD_BY_USER("JobHeldUser"),
    HELD_BY_ADMIN("JobHeldAdmin"),
    HELD_AFTER_REQUEUE("job requeued in held state"),
    RESERVATION("Reservation"),
    RESERVATION_DELETED("ReservationDeleted"),
    NODES_IN_MAINTENANCE("ReqNodeNotAvail, Reserved for maintenance"),
    NODES_RESERVED("ReqNodeNotAvail, May be reserved for other job"),
    BEGIN_TIME("BeginTime"),
    ARRAY_TASK_LIMIT("JobArrayTaskLimit"),
    PARTITION_DOWN("PartitionDown"),
    PARTITION_INACTIVE("PartitionInactive"),
    PARTITION_TIME_LIMIT("PartitionTimeLimit"),
    PARTITION_NODE_LIMIT("PartitionNodeLimit"),
    PARTITION_CONFIG("PartitionConfig"),
    NODES_UNAVAILABLE("ReqNodeNotAvail"),
    NODE_DOWN("NodeDown"),
    NON_ZERO_EXIT_CODE("NonZeroExitCode"),
    RAISED_SIGNAL("RaisedSignal"),
    LAUNCH_FAILURE("JobLaunchFailure"),
    TIME_LIMIT("TimeLimit"),
    DEADLINE("DeadLine");

    private final String text;

    Reason(String text) {
        this.text = text;
    }

    public String text() {
        return text;
    }
}
