package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;

/**
 * Which jobs give way to which, and how.
 *
 * @param mode unless the partition or the QOS of the job that gives way has its own
 * @param gang jobs that share CPUs take turns
 * @param exemptTime a job is not cancelled or requeued before it has run so long
 * @param sendsUserSignal a preempted job gets the signal that it named with --signal
 */
@RecordBuilder
public record Preemption(
        Preemption.Type type,
        Preemption.Mode mode,
        boolean gang,
        Duration exemptTime,
        Duration timeSlice,
        boolean sendsUserSignal)
        implements PreemptionBuilder.With {
    public static final Preemption OFF =
            new Preemption(Type.NONE, Mode.OFF, false, Duration.ZERO, Duration.ofSeconds(30), false);

    /** The PreemptMode of a partition, as Slurm shows it. */
    public String describe(Partition partition) {
        Mode own = partition.preemptMode();
        if (own != null) return own.name();
        return !gang ? mode.name() : mode == Mode.OFF ? "GANG" : "GANG," + mode;
    }

    public enum Type {
        NONE,
        PARTITION_PRIO,
        QOS
    }

    public enum Mode {
        OFF,
        CANCEL,
        REQUEUE,
        SUSPEND
    }
}
