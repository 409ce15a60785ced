package sluice.wire.uplink;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import sluice.api.Nodes;
import sluice.model.node.NodeReport;
import sluice.model.step.StepKey;

/**
 * What the uplink needs of a compute node's agent, which has started.
 *
 * @param name of a node, whose vitals are the machine's
 * @param inventories as things are now. Only a controller's machine has more than one
 * @param knows whether a step was launched on a node here, and not yet forgotten
 */
public record NodeSide(
        Nodes agent,
        String name,
        Supplier<List<NodeReport.Inventory>> inventories,
        BiPredicate<StepKey, String> knows) {
    /** A member's, whose inventory has the detected hardware. */
    public NodeSide(Nodes agent, Supplier<NodeReport.Inventory> inventory, BiPredicate<StepKey, String> knows) {
        this(agent, inventory.get().node(), () -> List.of(inventory.get()), knows);
    }
}
