package sluice.wire.uplink;

import java.util.function.BiPredicate;
import java.util.function.Supplier;
import sluice.api.Nodes;
import sluice.model.node.NodeReport;
import sluice.model.step.StepKey;

/**
 * What the uplink needs of a compute node's agent, which has started.
 *
 * @param inventory as things are now, with the detected hardware
 * @param knows whether a step was launched on a node here, and not yet forgotten
 */
public record NodeSide(Nodes agent, Supplier<NodeReport.Inventory> inventory, BiPredicate<StepKey, String> knows) {}
