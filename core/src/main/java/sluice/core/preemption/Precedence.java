package sluice.core.preemption;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import sluice.core.priority.Ranks;
import sluice.core.state.Place;
import sluice.core.state.Snapshot;
import sluice.model.account.Directory;
import sluice.model.account.Qos;
import sluice.model.config.Partition;
import sluice.model.config.Preemption;
import sluice.model.config.Preemption.Mode;
import sluice.model.job.Job;
import sluice.model.job.Phase;
import sluice.model.resource.Resources;

/** Which jobs give way to which, and how. */
public final class Precedence {
    private final Snapshot cluster;
    private final Preemption rules;
    private final Directory directory;
    private final Ranks ranks;

    public Precedence(Snapshot cluster) {
        this(cluster, Ranks.ARRIVAL);
    }

    /** Within one QOS the queue's own priorities must decide, or a requeued job could come back ahead of its preemptor. */
    Precedence(Snapshot cluster, Ranks ranks) {
        this.ranks = ranks;
        this.cluster = cluster;
        directory = cluster.ledger().directory();
        rules = cluster.config().preemption();
    }

    /**
     * How many QOS the job's own preempts, directly or through others. The queue is ordered by it, or a requeued job
     * could take its room back before the one that preempted it had started.
     */
    public int reach(Job job) {
        Qos own = rules.type() == Preemption.Type.QOS ? directory.qosOf(job) : null;
        return own == null ? 0 : beneath(own).size();
    }

    /** Until when a running job is not cancelled or requeued. */
    public Instant exemptUntil(Job running) {
        Qos qos = directory.qosOf(running);
        Duration exempt = Objects.requireNonNullElse(qos == null ? null : qos.preemptExemptTime(), rules.exemptTime());
        return Objects.requireNonNull(running.run()).started().plus(exempt);
    }

    /** False if no job could ever give way to this one. */
    boolean outranksAny(Job job, Partition partition) {
        return switch (rules.type()) {
            case NONE -> false;
            case PARTITION_PRIO ->
                cluster.config().partitions().stream()
                        .anyMatch(other -> other.priorityTier() < partition.priorityTier());
            case QOS -> {
                Qos qos = directory.qosOf(job);
                yield qos != null && (qos.preemptsWithin() || !qos.preempt().isEmpty());
            }
        };
    }

    /** How {@code other} gives way to a job that is to run in this partition; {@link Mode#OFF} if it does not. */
    Mode yielding(Job other, Job job, Partition partition, Instant now) {
        boolean outranked = rules.type() == Preemption.Type.QOS
                ? preemptsByQos(job, other)
                : partition.priorityTier() > rank(other);
        if (!outranked || other.spec().labels().reservation() != null) return Mode.OFF;
        Mode mode = mode(other);
        boolean spared =
                mode == Mode.SUSPEND ? other.het() != null : exemptUntil(other).isAfter(now);
        return spared || (mode == Mode.REQUEUE && wouldComeBackFirst(other, job)) ? Mode.OFF : mode;
    }

    /** It would take its room back before the job could start, and be requeued for ever. */
    private boolean wouldComeBackFirst(Job other, Job job) {
        return other.spec().mayRequeue() && Place.of(other, cluster, ranks).isAheadOf(Place.of(job, cluster, ranks));
    }

    /** By rank; then those that are already suspended, and those that lose the least work. */
    Comparator<Job> orderOfGivingWay() {
        return Comparator.comparingLong(this::rank)
                .thenComparing(job -> job.phase() instanceof Phase.Running)
                .thenComparing(job -> Objects.requireNonNull(job.run()).started(), Comparator.reverseOrder())
                .thenComparing(Job::id, Comparator.reverseOrder());
    }

    Duration grace(Job running) {
        Qos qos = directory.qosOf(running);
        Partition partition = cluster.partition(running.partition());
        if (rules.type() == Preemption.Type.QOS) return qos == null ? Duration.ZERO : qos.graceTime();
        return partition == null ? Duration.ZERO : partition.graceTime();
    }

    /** Of running jobs, the lowest gives way first and gets its CPUs back last. */
    long rank(Job running) {
        if (rules.type() == Preemption.Type.QOS) {
            Qos qos = directory.qosOf(running);
            return qos == null ? 0 : ((long) reach(running) << Integer.SIZE) + qos.priority();
        }
        Partition partition = cluster.partition(running.partition());
        return partition == null ? 0 : partition.priorityTier();
    }

    /** Whether a job takes turns on its CPUs with the other such jobs of this partition. */
    static boolean shares(Job job, Partition partition) {
        boolean willing = switch (partition.sharing().mode()) {
            case NO, EXCLUSIVE -> false;
            case YES -> job.spec().resources().sharing() == Resources.Sharing.OVERSUBSCRIBE;
            case FORCE -> true;
        };
        return willing && partition.sharing().jobs() > 1 && job.het() == null;
    }

    /** Neither of two QOS in a circle preempts the other, or their jobs would requeue each other for ever. */
    boolean preemptsByQos(Job upper, Job lower) {
        Qos own = directory.qosOf(upper);
        Qos theirs = directory.qosOf(lower);
        if (rules.type() != Preemption.Type.QOS || own == null || theirs == null) return false;
        if (own.name().equals(theirs.name()))
            return own.preemptsWithin() && ranks.priority(upper) > ranks.priority(lower);
        return own.preempt().contains(theirs.name()) && !beneath(theirs).contains(own.name());
    }

    private Mode mode(Job running) {
        Qos qos = directory.qosOf(running);
        Partition partition = cluster.partition(running.partition());
        if (rules.type() == Preemption.Type.QOS) {
            return qos == null || qos.preemptMode() == null ? rules.mode() : qos.preemptMode();
        }
        return Objects.requireNonNullElse(partition == null ? null : partition.preemptMode(), rules.mode());
    }

    private Set<String> beneath(Qos top) {
        if (top.preempt().isEmpty()) return Set.of();
        var found = new HashSet<String>();
        var ahead = new ArrayDeque<>(top.preempt());
        while (!ahead.isEmpty()) {
            Qos qos = directory.qos(ahead.pop());
            if (qos != null && found.add(qos.name())) ahead.addAll(qos.preempt());
        }
        return found;
    }
}
