package sluice.model.account;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.model.config.Preemption;
import sluice.model.event.Entry;

/**
 * A quality of service.
 *
 * @param id 0 until the core has given it one
 * @param preempt the QOS whose jobs its jobs may preempt
 * @param preemptMode what is done to its jobs when they are preempted; null for the cluster's setting
 * @param preemptsWithin PreemptMode=WITHIN: its jobs may preempt each other
 * @param preemptExemptTime null for the cluster's setting
 * @param usageFactor multiplies what its jobs are charged
 * @param limitFactor multiplies the TRES limits of its jobs' associations
 */
@RecordBuilder
public record Qos(
        int id,
        String name,
        String description,
        long priority,
        List<String> preempt,
        Preemption.@Nullable Mode preemptMode,
        boolean preemptsWithin,
        Duration graceTime,
        @Nullable Duration preemptExemptTime,
        double usageFactor,
        @Nullable Double limitFactor,
        Set<Qos.Flag> flags,
        Caps caps)
        implements Entry, QosBuilder.With {

    public enum Flag {
        DENY_ON_LIMIT("DenyOnLimit"),
        NO_DECAY("NoDecay"),
        NO_RESERVE("NoReserve"),
        OVER_PARTITION_QOS("OverPartQOS"),
        PARTITION_MAX_NODES("PartitionMaxNodes"),
        PARTITION_MIN_NODES("PartitionMinNodes"),
        PARTITION_TIME_LIMIT("PartitionTimeLimit"),
        REQUIRES_RESERVATION("RequiresReservation"),
        USAGE_FACTOR_SAFE("UsageFactorSafe");

        private final String text;

        Flag(String text) {
            this.text = text;
        }

        public String text() {
            return text;
        }
    }

    public static Qos named(String name) {
        return new Qos(0, name, name, 0, List.of(), null, false, Duration.ZERO, null, 1, null, Set.of(), Caps.NONE);
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    @Override
    public String key() {
        return name;
    }
}
