package sluice.core.lifecycle;

import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.event.Event;
import sluice.model.node.NodeStatus;

/** Takes a node out of service for something that went wrong on it. */
public final class Draining {
    private static final int MAX_REASON_LENGTH = 500;

    private Draining() {}

    /** A node that is out of service already keeps its reason, unless better hardware would end that outage. */
    public static void drain(Turn turn, String name, String reason) {
        Node node = turn.cluster().node(name);
        if (node == null) return;
        NodeStatus.Outage outage = node.status().outage();
        if (outage != null && outage.cause() != NodeStatus.Cause.HARDWARE) return;
        String line = reason.substring(0, Math.min(reason.length(), MAX_REASON_LENGTH))
                .replaceAll("\\p{Cc}", " ");
        turn.emit(new Event.NodeChanged(
                node.status().withOutage(NodeStatus.Outage.of(NodeStatus.Cause.HEALTH, line, turn.now()))));
    }
}
