package sluice.core.state;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.model.account.Qos;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.Reason;
import sluice.model.job.Timing;
import sluice.model.time.TimeLimit;

/** What holds a waiting job back, other than a lack of room. A job that nothing here holds is in the {@link ReadyQueue}. */
public final class Eligibility {
    private static final Comparator<Partition> HIGHEST_TIER_FIRST =
            Comparator.comparingInt(Partition::priorityTier).reversed();

    private Eligibility() {}

    /** Null if it may start as soon as it fits. */
    public static @Nullable Reason obstacle(Job job, Snapshot cluster, Instant now) {
        Reason held = switch (job.hold()) {
            case NONE -> null;
            case USER -> Reason.HELD_BY_USER;
            case ADMIN -> Reason.HELD_BY_ADMIN;
            case RESERVATION_GONE -> Reason.RESERVATION_DELETED;
            case REQUEUE -> Reason.HELD_AFTER_REQUEUE;
        };
        if (held != null) return held;
        if (job.dependency().isImpossible()) return Reason.DEPENDENCY_NEVER_SATISFIED;
        if (!job.dependency().isMet()) return Reason.DEPENDENCY;
        Instant begin = job.spec().timing().begin();
        if (begin != null && begin.isAfter(now)) return Reason.BEGIN_TIME;
        Reason last = Reason.PARTITION_CONFIG;
        for (String name : job.spec().partitions()) {
            Partition partition = cluster.partition(name);
            last = partition == null ? Reason.PARTITION_CONFIG : obstacle(job, partition);
            if (last == null) return null;
        }
        return last;
    }

    /** Null if this partition would run the job. */
    public static @Nullable Reason obstacle(Job job, Partition configured) {
        Partition partition = asItBinds(job, configured);
        if (partition.state() == Partition.State.DOWN) return Reason.PARTITION_DOWN;
        if (partition.state() == Partition.State.INACTIVE) return Reason.PARTITION_INACTIVE;
        if (job.leastNodes() > partition.nodes().size()) return Reason.PARTITION_CONFIG;
        int mostNodes = job.spec().resources().maxNodes();
        if (job.leastNodes() > partition.maxNodes() || (mostNodes > 0 && mostNodes < partition.minNodes())) {
            return Reason.PARTITION_NODE_LIMIT;
        }
        return limitIn(job.spec().timing(), partition).compareTo(partition.maxTime()) > 0
                ? Reason.PARTITION_TIME_LIMIT
                : null;
    }

    /** The partitions that would run it, those of the highest tier first and otherwise as the job lists them. */
    public static List<Partition> usablePartitions(Job job, Snapshot cluster) {
        var usable = new ArrayList<Partition>(1);
        for (String name : job.spec().partitions()) {
            Partition partition = cluster.partition(name);
            if (partition != null && obstacle(job, partition) == null) usable.add(asItBinds(job, partition));
        }
        usable.sort(HIGHEST_TIER_FIRST);
        return usable;
    }

    /** The partition without the limits that the job's QOS lifts. */
    public static Partition asItBinds(Job job, Partition partition) {
        Set<Qos.Flag> lifted = job.spec().standing().exemptions();
        if (lifted.isEmpty()) return partition;
        boolean anyTime = lifted.contains(Qos.Flag.PARTITION_TIME_LIMIT)
                && job.spec().timing().limitAsked();
        return partition
                .withMaxTime(anyTime ? TimeLimit.UNLIMITED : partition.maxTime())
                .withMinNodes(lifted.contains(Qos.Flag.PARTITION_MIN_NODES) ? 0 : partition.minNodes())
                .withMaxNodes(
                        lifted.contains(Qos.Flag.PARTITION_MAX_NODES)
                                ? Partition.UNLIMITED_NODES
                                : partition.maxNodes());
    }

    /** The limit that a job would have in this partition. */
    public static TimeLimit limitIn(Timing timing, Partition partition) {
        TimeLimit most = partition.maxTime();
        if (!timing.limitAsked()) return Objects.requireNonNullElse(partition.defaultTime(), most);
        TimeLimit least = timing.leastLimit();
        return timing.limit().compareTo(most) > 0 && least != null && least.compareTo(most) <= 0
                ? most
                : timing.limit();
    }
}
