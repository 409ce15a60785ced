package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * How waiting jobs are ranked: the Priority keys.
 *
 * @param multifactor false for priority/basic, under which the weights count for nothing
 * @param tresWeights by name in lower case: {@code cpu}, {@code mem}, {@code node}, {@code gres/gpu}, {@code license/x}
 * @param decayHalfLife zero for no decay
 */
@RecordBuilder
public record PriorityConfig(
        boolean multifactor,
        long ageWeight,
        long associationWeight,
        long fairShareWeight,
        long sizeWeight,
        long partitionWeight,
        long qosWeight,
        Map<String, Double> tresWeights,
        Duration maxAge,
        boolean favourSmall,
        Duration decayHalfLife,
        Duration calcPeriod,
        PriorityConfig.Reset usageReset,
        Set<PriorityConfig.Flag> flags)
        implements PriorityConfigBuilder.With {
    public static final PriorityConfig DEFAULTS = new PriorityConfig(
            true,
            0,
            0,
            0,
            0,
            0,
            0,
            Map.of(),
            Duration.ofDays(7),
            false,
            Duration.ofDays(7),
            Duration.ofMinutes(5),
            Reset.NONE,
            Set.of());

    public enum Reset {
        NONE,
        NOW,
        DAILY,
        WEEKLY,
        MONTHLY,
        QUARTERLY,
        YEARLY
    }

    /** NO_NORMAL_ALL stands for the four that it implies. */
    public enum Flag {
        ACCRUE_ALWAYS,
        MAX_TRES,
        NO_NORMAL_ASSOC,
        NO_NORMAL_PART,
        NO_NORMAL_QOS,
        NO_NORMAL_TRES,
        SMALL_RELATIVE_TO_TIME
    }

    public PriorityConfig {
        tresWeights = Collections.unmodifiableMap(new LinkedHashMap<>(tresWeights));
        flags = Set.copyOf(flags);
    }

    /** If not, jobs go in order of arrival. */
    public boolean isWeighted() {
        long sum = ageWeight + associationWeight + fairShareWeight + sizeWeight + partitionWeight + qosWeight;
        return multifactor && (sum > 0 || !tresWeights.isEmpty());
    }
}
