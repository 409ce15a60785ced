package sluice.wire.hub;

import java.time.Duration;
import java.util.Collection;
import sluice.api.Cluster;
import sluice.model.node.NodeReport;
import sluice.model.user.User;

/** What the hub needs of the controller. */
public interface ControllerSide {
    /** The cluster for a user whom this member says that it speaks for. It decides how far that is believed. */
    Cluster sessionFrom(String member, User claimed, String invocationId);

    /** An administrator's. */
    Cluster ownSession(String invocationId);

    /** Must not block. */
    void report(NodeReport report);

    /** Takes a heartbeat, and must not block. Returns false if it wants the node's inventory. */
    boolean heard(String member);

    /** The member has no connection any more. Must not block. */
    void disconnected(String member);

    /** Higher than that of every earlier controller of this cluster. */
    long epoch();

    /** Whether the inventories of these nodes were committed within the time. */
    boolean awaitNodes(Collection<String> names, Duration patience) throws InterruptedException;
}
