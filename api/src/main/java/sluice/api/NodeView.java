package sluice.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.config.NodeConfig;
import sluice.model.node.NodeStatus;
import sluice.model.node.PowerState;
import sluice.model.reservation.Reservation;
import sluice.model.resource.NodeShare;

/**
 * A node as it is now.
 *
 * @param responding its agent has registered, and is still heard
 * @param warning says what it has less of than its configuration claims, if anything
 * @param allocated the sum of its jobs' shares
 * @param completing some job on it is stopping
 * @param reservation the active one that has it; of several, one for maintenance
 * @param vitals null if its agent has not told them
 */
public record NodeView(
        NodeConfig config,
        NodeStatus.@Nullable Outage outage,
        boolean responding,
        PowerState power,
        @Nullable String warning,
        NodeShare allocated,
        boolean completing,
        List<String> partitions,
        @Nullable Reservation reservation,
        @Nullable Vitals vitals) {}
