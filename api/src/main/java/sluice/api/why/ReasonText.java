package sluice.api.why;

import java.util.List;
import java.util.Map;
import sluice.model.job.Reason;

/** Each of Slurm's reasons as one short sentence. It needs no plan of the queue, so a list can have one for every job. */
public final class ReasonText {
    /** A limit's constant names its resource by one of these. The first that it holds decides. */
    private static final List<Map.Entry<String, String>> RESOURCES = List.of(
            Map.entry("_SUBMIT", "submitted jobs"),
            Map.entry("_JOBS", "running jobs"),
            Map.entry("_WALL", "run time"),
            Map.entry("_CPU", "CPUs"),
            Map.entry("_MEM", "memory"),
            Map.entry("_BILLING", "billing units"),
            Map.entry("_GRES", "GPUs or other devices"),
            Map.entry("_LICENSE", "licences"),
            Map.entry("_NODE", "nodes"));

    private ReasonText() {}

    /** Empty for {@link Reason#NONE}. */
    public static String of(Reason reason) {
        return switch (reason) {
            case NONE -> "";
            case PRIORITY -> "It waits behind jobs of higher priority.";
            case RESOURCES -> "It waits for resources to come free.";
            case LICENSES -> "It waits for licences.";
            case DEPENDENCY -> "It waits for a job that it depends on.";
            case DEPENDENCY_NEVER_SATISFIED -> "It can never start: its dependency has failed.";
            case HELD_BY_USER -> "It is held by its owner.";
            case HELD_BY_ADMIN -> "It is held by an administrator.";
            case HELD_AFTER_REQUEUE -> "It was held when it was requeued.";
            case RESERVATION -> "It waits for its reservation.";
            case RESERVATION_DELETED -> "It is held, because its reservation is gone.";
            case NODES_IN_MAINTENANCE -> "Its nodes are reserved for maintenance.";
            case NODES_RESERVED -> "Its nodes are reserved for others.";
            case BEGIN_TIME -> "It waits for its begin time.";
            case ARRAY_TASK_LIMIT -> "It waits for other tasks of its array.";
            case PARTITION_DOWN -> "Its partition is down.";
            case PARTITION_INACTIVE -> "Its partition is inactive.";
            case PARTITION_TIME_LIMIT -> "It asks for more time than its partition allows.";
            case PARTITION_NODE_LIMIT -> "It asks for a number of nodes that its partition does not allow.";
            case PARTITION_CONFIG -> "It asks for more than its partition has.";
            case NODES_UNAVAILABLE -> "Nodes that it needs are out of service.";
            case NODE_DOWN -> "One of its nodes went down.";
            case NON_ZERO_EXIT_CODE -> "It exited with an error.";
            case OUT_OF_MEMORY -> "It ran out of memory.";
            case RAISED_SIGNAL -> "It was killed by a signal.";
            case PROLOG -> "It waits for its prolog.";
            case LAUNCH_FAILURE -> "It could not be started.";
            case TIME_LIMIT -> "It ran out of time.";
            case DEADLINE -> "It could not end by its deadline.";
            case INVALID_ACCOUNT -> "Its account is not valid.";
            case INVALID_QOS -> "Its QOS is not valid.";
            case ACCOUNT_NOT_ALLOWED -> "Its account may not use its partition.";
            case QOS_NOT_ALLOWED -> "Its QOS may not use its partition.";
            default -> limit(reason.name());
        };
    }

    private static String limit(String name) {
        String resource = RESOURCES.stream()
                .filter(each -> name.contains(each.getKey()))
                .findFirst()
                .orElseThrow()
                .getValue();
        if (name.contains("_MIN_")) return "It asks for less than its QOS's minimum of " + resource + ".";
        String holder = name.startsWith("QOS") ? "its QOS's" : "its account's";
        return "It is held back by " + holder + " limit on " + (name.endsWith("_MINS") ? "minutes of " : "") + resource
                + scope(name) + ".";
    }

    private static String scope(String name) {
        if (name.endsWith("_PER_USER")) return " for one user";
        if (name.endsWith("_PER_ACCOUNT")) return " for one account";
        if (name.endsWith("_PER_NODE")) return " on one node";
        return name.contains("_GRP_") || name.contains("_JOBS") || name.contains("_SUBMIT") ? "" : " for one job";
    }
}
