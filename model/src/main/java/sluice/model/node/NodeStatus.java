package sluice.model.node;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.model.config.NodeConfig;
import sluice.model.user.User;

/**
 * What is kept of a node beside its configuration.
 *
 * @param bootId the boot in which its steps were launched; null until it first registers
 * @param hardware what its agent last detected; null if it has told none
 */
@RecordBuilder
public record NodeStatus(
        String name,
        @Nullable String bootId,
        @Nullable Outage outage,
        @Nullable NodeConfig hardware,
        PowerState power) implements NodeStatusBuilder.With {

    public static NodeStatus fresh(NodeConfig node) {
        boolean off = node.presence() == NodeConfig.Presence.CLOUD;
        return new NodeStatus(node.name(), null, null, null, off ? PowerState.OFF : PowerState.ON);
    }

    /** Whether it is drained for its InfiniBand link, which any other outage takes the place of. */
    public boolean lacksOnlyLink() {
        return outage != null && outage.cause() == Cause.LINK;
    }

    /** The node takes no new job. If it is {@code down}, and not just draining, its jobs were ended too. */
    public record Outage(boolean down, String reason, User by, Instant since, Cause cause) {
        private static final User SYSTEM = new User(0, "root", 0, "root");

        /** One that no administrator asked for. */
        public static Outage of(Cause cause, String reason, Instant since) {
            return new Outage(cause.down, reason, SYSTEM, since, cause);
        }
    }

    /** Decides what, short of an administrator, can end an outage. */
    public enum Cause {
        ADMINISTRATOR(false),
        HARDWARE(false),
        HEALTH(false),
        SPOOL(false),
        LINK(false),
        SILENCE(true),
        REVOCATION(true),
        FAILED_RESUME(true);

        private final boolean down;

        Cause(boolean down) {
            this.down = down;
        }

        /** Whether it ends by itself, so that it must give way to any outage that is to last. */
        public boolean passes() {
            return this == HARDWARE || this == SPOOL || this == LINK;
        }
    }
}
