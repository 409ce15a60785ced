package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;

/**
 * When a node counts as down, and as up again.
 *
 * @param timeout the silence after which it is down; zero for never
 */
@RecordBuilder
public record Liveness(Duration timeout, Liveness.Return returnToService) implements LivenessBuilder.With {
    public static final Liveness DEFAULTS = new Liveness(Duration.ofMinutes(5), Return.NEVER);

    /** Whether a node that is down is used again once it registers. In the order of ReturnToService's 0, 1 and 2. */
    public enum Return {
        NEVER,
        IF_SILENT,
        ALWAYS
    }
}
