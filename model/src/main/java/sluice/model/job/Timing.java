package sluice.model.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.model.signal.WarningSignal;
import sluice.model.time.TimeLimit;

/**
 * When a job may run, and for how long.
 *
 * @param limitAsked false if {@code limit} is just its partition's default
 * @param leastLimit --time-min
 */
@RecordBuilder
public record Timing(
        TimeLimit limit,
        boolean limitAsked,
        @Nullable TimeLimit leastLimit,
        @Nullable Instant begin,
        @Nullable Instant deadline,
        @Nullable WarningSignal warning)
        implements TimingBuilder.With {
    public static final Timing NONE = new Timing(TimeLimit.UNLIMITED, false, null, null, null, null);

    public Timing limitedTo(TimeLimit asked) {
        return withLimit(asked).withLimitAsked(true);
    }
}
