package sluice.model.node;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.model.user.User;

/**
 * What is kept of a node beside its configuration.
 *
 * @param bootId the boot in which its steps were launched; null until it first registers
 */
@RecordBuilder
public record NodeStatus(
        String name, @Nullable String bootId, @Nullable Outage outage) implements NodeStatusBuilder.With {

    /** The node takes no new job. If it is {@code down}, and not just draining, its jobs were ended too. */
    public record Outage(boolean down, String reason, User by, Instant since) {}
}
