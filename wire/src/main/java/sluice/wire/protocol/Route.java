package sluice.wire.protocol;

import sluice.wire.link.Endpoint;

/** The way to a step on one node. */
public sealed interface Route {
    /** The controller has committed the step's end there, or knows no such step. */
    record Over() implements Route {}

    /** The node has not been connected since the controller started. */
    record Unknown() implements Route {}

    /** The controller's machine runs the node, and serves it on a member's own connection. */
    record AtController(Grant.Signed grant) implements Route {}

    /** {@code fingerprint} is that of the key that must answer there. */
    record AtMember(Grant.Signed grant, Endpoint address, String fingerprint) implements Route {}
}
