package sluice.wire.hub;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import sluice.api.Cluster;
import sluice.api.ClusterStopping;
import sluice.model.node.NodeReport;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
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

    /** Throws {@link ClusterStopping} if another controller may have taken over. */
    default void checkLeading() {}

    /**
     * The same, by the store's word and not by a clock: it returns only if this one led at some moment after the call. A
     * member that has restarted has forgotten which epochs it obeyed, and so relies on this.
     */
    default void confirmLeading() {}

    /** For a user of a machine that has one of the cluster's controllers, and is trusted as this one is. */
    default Cluster sessionOfFellow(User user, String invocationId) {
        throw new Refused(Code.ACCESS_DENIED, "This controller shares its store with no other.", "");
    }

    /** The id of the controller's home that runs this node, if one does so over the network. */
    default Optional<String> homeOf(String node) {
        return Optional.empty();
    }

    default List<String> nodesIn(String home) {
        return List.of();
    }

    /** Whether the inventories of these nodes were committed within the time. */
    boolean awaitNodes(Collection<String> names, Duration patience) throws InterruptedException;
}
