package sluice.cli.sinfo;

import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import sluice.api.NodeState;
import sluice.api.NodeView;
import sluice.cli.table.Viewing;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;

/**
 * One row of sinfo: nodes that look alike in the chosen columns. It has no nodes if none of its partition's match.
 *
 * @param partition the first that these nodes were found in
 */
record NodeGroup(Partition partition, List<NodeView> nodes, Viewing viewing) {
    /** A fact on which the nodes agree. */
    @Nullable
    String common(Function<NodeView, @Nullable String> fact, @Nullable String withoutNodes) {
        return nodes.isEmpty() ? withoutNodes : fact.apply(nodes.getFirst());
    }

    long least(ToLongFunction<NodeConfig> size) {
        return nodes.stream().map(NodeView::config).mapToLong(size).min().orElse(0);
    }

    /** The least, with a plus if some node has more. */
    String atLeast(ToLongFunction<NodeConfig> size) {
        long least = least(size);
        return least + (nodes.stream().anyMatch(node -> size.applyAsLong(node.config()) > least) ? "+" : "");
    }

    /** How many nodes or CPUs are allocated, idle or out of service. */
    record Counts(long allocated, long idle, long other) {
        Counts plus(Counts more) {
            return new Counts(allocated + more.allocated, idle + more.idle, other + more.other);
        }

        @Override
        public String toString() {
            return allocated + "/" + idle + "/" + other + "/" + (allocated + idle + other);
        }
    }

    Counts nodeCounts() {
        return sum(node -> {
            NodeState state = NodeState.of(node);
            if (state.isBusy() && state.base() != NodeState.Base.DOWN) return new Counts(1, 0, 0);
            return state.isOutOfService() ? new Counts(0, 0, 1) : new Counts(0, 1, 0);
        });
    }

    Counts cpuCounts() {
        return sum(node -> {
            int allocated = Math.min(node.allocated().cpus(), node.config().cpus());
            int free = node.config().cpus() - allocated;
            return NodeState.of(node).isOutOfService()
                    ? new Counts(allocated, 0, free)
                    : new Counts(allocated, free, 0);
        });
    }

    private Counts sum(Function<NodeView, Counts> ofNode) {
        return nodes.stream().map(ofNode).reduce(new Counts(0, 0, 0), Counts::plus);
    }

    /** Sorts as Slurm's numbers for states do: down, idle, allocated and mixed, and each flag above all that is before it. */
    long stateRank() {
        if (nodes.isEmpty()) return 0;
        NodeState state = NodeState.of(nodes.getFirst());
        long rank = 0;
        for (NodeState.Flag flag :
                List.of(NodeState.Flag.NOT_RESPONDING, NodeState.Flag.COMPLETING, NodeState.Flag.DRAIN)) {
            rank = 2 * rank + (state.has(flag) ? 1 : 0);
        }
        var bases = List.of(NodeState.Base.DOWN, NodeState.Base.IDLE, NodeState.Base.ALLOCATED, NodeState.Base.MIXED);
        return rank * bases.size() + bases.indexOf(state.base()) + 1;
    }
}
