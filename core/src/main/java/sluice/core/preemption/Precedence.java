package sluice.core.preemption;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import sluice.core.state.Snapshot;
import sluice.model.account.Directory;
import sluice.model.account.Qos;
import sluice.model.config.Partition;
import sluice.model.config.Preemption;
import sluice.model.config.Preemption.Mode;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.resource.Resources;

/** Which jobs give way to which, and how. */
final class Precedence {
    private final Snapshot cluster;
    private final Preemption rules;
    private final Directory directory;

    Precedence(Snapshot cluster) {
        this.cluster = cluster;
        directory = cluster.ledger().directory();
        rules = cluster.config().preemption();
    }

    /** How {@code other} gives way to a job that is to run in this partition; {@link Mode#OFF} if it does not. */
    Mode yielding(Job other, Job job, Partition partition) {
        boolean outranked = switch (rules.type()) {
            case NONE -> false;
            case PARTITION_PRIO -> partition.priorityTier() > rank(other);
            case QOS -> preemptsByQos(job, other);
        };
        Mode mode = outranked && !isSheltered(other) ? mode(other) : Mode.OFF;
        boolean unsuspendable = other.het() != null || other.state() == JobState.CONFIGURING;
        return mode == Mode.SUSPEND && unsuspendable ? Mode.OFF : mode;
    }

    /** When a job that is exempt from being ended stops being so. */
    Instant exemptUntil(Job running) {
        Qos qos = directory.qosOf(running);
        Duration exempt = Objects.requireNonNullElse(qos == null ? null : qos.preemptExemptTime(), rules.exemptTime());
        return Objects.requireNonNull(running.run()).started().plus(exempt);
    }

    Mode mode(Job running) {
        Qos qos = directory.qosOf(running);
        Partition partition = cluster.partition(running.partition());
        Mode own = rules.type() == Preemption.Type.QOS
                ? qos == null || qos.preemptMode() == null
                        ? null
                        : Mode.valueOf(qos.preemptMode().name())
                : partition == null ? null : partition.preemptMode();
        return Objects.requireNonNullElse(own, rules.mode());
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
            return qos == null ? 0 : qos.priority();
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

    /** Two that name each other would otherwise requeue each other for ever, so the lower priority never wins. */
    boolean preemptsByQos(Job upper, Job lower) {
        Qos own = directory.qosOf(upper);
        Qos theirs = directory.qosOf(lower);
        if (rules.type() != Preemption.Type.QOS || own == null || theirs == null) return false;
        if (own.name().equals(theirs.name()))
            return own.preemptsWithin() && upper.spec().nice() < lower.spec().nice();
        return own.preempt().contains(theirs.name())
                && (!theirs.preempt().contains(own.name()) || own.priority() > theirs.priority());
    }

    private static boolean isSheltered(Job job) {
        return job.spec().labels().reservation() != null;
    }
}
