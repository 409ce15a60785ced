package sluice.web.dashboard;

import java.util.List;
import java.util.stream.Gatherers;
import sluice.api.NodeView;
import sluice.model.hostlist.HostList;
import sluice.web.route.Described;

/** Any number of nodes in a bounded number of cells, each of neighbours in the configuration's order. */
record NodeMap(int nodesPerCell, List<Cell> cells) {
    record Cell(
            @Described("A host list.") String nodes,
            Use use,
            @Described("How many are out of service.") long out) {
        static Cell of(List<NodeView> nodes) {
            return new Cell(
                    HostList.fold(
                            nodes.stream().map(node -> node.config().name()).toList()),
                    Use.of(nodes),
                    nodes.stream()
                            .filter(node -> Condition.of(node) == Condition.OUT)
                            .count());
        }
    }

    static NodeMap of(List<NodeView> nodes, int maxCells) {
        int perCell = Math.max(1, Math.ceilDiv(nodes.size(), maxCells));
        return new NodeMap(
                perCell,
                nodes.stream()
                        .gather(Gatherers.windowFixed(perCell))
                        .map(Cell::of)
                        .toList());
    }
}
