package sluice.web.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.api.NodeState;
import sluice.api.NodeView;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Gres;
import sluice.model.node.NodeStatus;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Totals;
import sluice.web.route.Described;

/** A node, as the API gives it. */
public record NodeJson(
        String name,
        NodeState.Base state,
        List<NodeState.Flag> flags,
        @Described("Why it is out of service.") @Nullable String reason,
        List<String> partitions,
        List<String> features,

        @Described("Its generic resources, such as gpu:a100:2.")
        List<String> gres,

        Amounts total,
        Amounts allocated) {

    public record Amounts(long cpus, long memoryMiB, long gpus) {}

    public static NodeJson of(NodeView node) {
        NodeConfig config = node.config();
        NodeState state = NodeState.of(node);
        NodeStatus.Outage outage = node.outage();
        Totals held = Totals.of(List.of(node.allocated()));
        return new NodeJson(
                config.name(),
                state.base(),
                state.flags(),
                outage == null ? null : outage.reason(),
                node.partitions(),
                config.features().stream().sorted().toList(),
                config.gres().stream().map(Gres::toString).toList(),
                new Amounts(config.cpus(), config.memoryMiB(), GresRequest.gpus(config.gres())),
                new Amounts(held.cpus(), held.memoryMiB(), held.gpus()));
    }
}
