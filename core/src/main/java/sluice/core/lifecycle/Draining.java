package sluice.core.lifecycle;

import org.jspecify.annotations.Nullable;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.event.Event;
import sluice.model.node.NodeStatus;

/** Takes a node out of service for something that went wrong on it. */
public final class Draining {
    private static final int MAX_REASON_LENGTH = 500;

    private Draining() {}

    /** A node that is out of service already keeps its reason, unless that outage would pass by itself. */
    public static void drain(Turn turn, String name, String reason) {
        Node node = turn.cluster().node(name);
        if (node == null) return;
        NodeStatus.Outage outage = node.status().outage();
        if (outage != null && !outage.cause().passes()) return;
        turn.emit(new Event.NodeChanged(
                node.status().withOutage(NodeStatus.Outage.of(NodeStatus.Cause.HEALTH, oneLine(reason), turn.now()))));
    }

    /** The status, drained for as long as the node says that it has this trouble with its spool. */
    public static NodeStatus forSpool(Turn turn, NodeStatus status, @Nullable String trouble) {
        NodeStatus.Outage outage = status.outage();
        if (trouble == null)
            return outage != null && outage.cause() == NodeStatus.Cause.SPOOL ? status.withOutage(null) : status;
        if (outage != null && !status.lacksOnlyLink()) return status;
        return status.withOutage(NodeStatus.Outage.of(NodeStatus.Cause.SPOOL, oneLine(trouble), turn.now()));
    }

    /** A node may have written it, and every listing of nodes carries it. */
    public static String oneLine(String reason) {
        return reason.substring(0, Math.min(reason.length(), MAX_REASON_LENGTH)).replaceAll("\\p{Cc}", " ");
    }
}
