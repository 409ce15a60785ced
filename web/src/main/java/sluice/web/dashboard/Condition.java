package sluice.web.dashboard;

import sluice.api.NodeState;
import sluice.api.NodeView;

/** A node's state, as coarsely as a map shows it. */
enum Condition {
    BUSY,
    IDLE,
    /** Power saving has turned it off, or is turning it on. */
    OFF,
    /** Down, drained, draining or silent. */
    OUT;

    static Condition of(NodeView node) {
        NodeState state = NodeState.of(node);
        if (state.isOutOfService() || state.has(NodeState.Flag.NOT_RESPONDING)) return OUT;
        if (state.isBusy()) return BUSY;
        return node.responding() ? IDLE : OFF;
    }
}
