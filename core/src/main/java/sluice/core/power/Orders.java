package sluice.core.power;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.event.Event;
import sluice.model.node.PowerOrder;

/** Gathers the nodes that one run of a program can serve. */
final class Orders {
    /** So that the host list fits one argument, even if it does not fold. */
    private static final int MAX_NODES_A_RUN = 1_000;

    private final Map<PowerOrder, List<String>> nodesOf = new LinkedHashMap<>();

    void add(PowerOrder.Kind kind, Node node, Instant since, Duration limit) {
        nodesOf.computeIfAbsent(new PowerOrder(kind, List.of(), since, limit), _ -> new ArrayList<>())
                .add(node.name());
    }

    void emit(Turn turn) {
        nodesOf.forEach((like, nodes) -> {
            for (int from = 0; from < nodes.size(); from += MAX_NODES_A_RUN) {
                List<String> some = List.copyOf(nodes.subList(from, Math.min(nodes.size(), from + MAX_NODES_A_RUN)));
                turn.emit(new Event.PowerOrdered(new PowerOrder(like.kind(), some, like.since(), like.limit())));
            }
        });
    }
}
