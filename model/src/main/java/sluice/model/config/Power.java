package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Power saving: idle nodes are turned off, and on again when a job needs them.
 *
 * @param times the cluster's, which a partition's overrule
 * @param suspendRate nodes a minute, or 0 for no limit; likewise resumeRate
 * @param sparedStates in upper case, as SuspendExcStates spells them
 */
@RecordBuilder
public record Power(
        @Nullable String suspendProgram,
        @Nullable String resumeProgram,
        @Nullable String resumeFailProgram,
        PowerTimes times,
        int suspendRate,
        int resumeRate,
        List<Power.Spared> sparedNodes,
        Set<String> sparedPartitions,
        Set<String> sparedStates)
        implements PowerBuilder.With {
    /** The SuspendTime of a node that is never turned off. */
    public static final Duration NEVER = Duration.ofSeconds(Integer.MAX_VALUE);

    private static final Duration SUSPEND_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration RESUME_TIMEOUT = Duration.ofSeconds(60);

    public static final Power OFF =
            new Power(null, null, null, PowerTimes.UNSET, 60, 300, List.of(), Set.of(), Set.of());

    /** So many of these nodes are kept on. */
    public record Spared(List<String> nodes, int count) {}

    public Power {
        sparedNodes = List.copyOf(sparedNodes);
        sparedPartitions = Set.copyOf(sparedPartitions);
        sparedStates = Set.copyOf(sparedStates);
    }

    /** Whether there is a way to turn nodes off and on. */
    public boolean hasPrograms() {
        return suspendProgram != null && resumeProgram != null;
    }

    /** For a node in these partitions; {@link #NEVER} if it stays on. */
    public Duration suspendTime(Collection<Partition> partitions) {
        return longest(partitions, PowerTimes::suspendTime, NEVER);
    }

    public Duration suspendTimeout(Collection<Partition> partitions) {
        return longest(partitions, PowerTimes::suspendTimeout, SUSPEND_TIMEOUT);
    }

    public Duration resumeTimeout(Collection<Partition> partitions) {
        return longest(partitions, PowerTimes::resumeTimeout, RESUME_TIMEOUT);
    }

    private Duration longest(
            Collection<Partition> partitions, Function<PowerTimes, @Nullable Duration> time, Duration otherwise) {
        return partitions.stream()
                .flatMap(partition -> Stream.ofNullable(time.apply(partition.powerTimes())))
                .max(Comparator.naturalOrder())
                .orElse(Objects.requireNonNullElse(time.apply(times), otherwise));
    }
}
