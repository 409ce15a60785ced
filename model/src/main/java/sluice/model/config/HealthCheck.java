package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A program that each node runs now and then.
 *
 * @param interval zero for never
 * @param states when a node runs it; empty for always
 * @param staggered the nodes spread their runs over the interval: CYCLE
 */
@RecordBuilder
public record HealthCheck(@Nullable String program, Duration interval, Set<HealthCheck.State> states, boolean staggered)
        implements HealthCheckBuilder.With {
    public static final HealthCheck NONE = new HealthCheck(null, Duration.ZERO, Set.of(), false);

    public enum State {
        IDLE,
        MIXED,
        ALLOC
    }

    public HealthCheck {
        states = Set.copyOf(states);
    }
}
