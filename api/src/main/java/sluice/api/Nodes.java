package sluice.api;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import sluice.model.blob.BlobId;
import sluice.model.config.ClusterConfig;
import sluice.model.node.Member;
import sluice.model.node.NodeOrder;
import sluice.model.text.Bytes;

/** The controller's way to the nodes. An agent on this machine implements it. */
public interface Nodes extends StepAccess {
    /** Takes the orders of one commit, and returns without waiting for them to be carried out. */
    void deliver(List<NodeOrder> orders, Blobs blobs);

    /** Takes the configuration in force: at the start, and before the orders of each commit that changes it. */
    default void configure(ClusterConfig config) {}

    /** Called for each member at the start, and after each commit that changes one. One that was deleted comes as revoked. */
    default void memberChanged(Member member) {}

    /** Has the node report an inventory, without waiting. If it is no member, this machine's agent runs it from now on. */
    default void recall(String node) {}

    /** What is known of a node's machine, without waiting for it. */
    default Optional<Vitals> vitals(String node) {
        return Optional.empty();
    }

    default boolean isConnected(String member) {
        return false;
    }

    /** When a member's certificate runs out, if that is known. */
    default Optional<Instant> leaseEnd(String member) {
        return Optional.empty();
    }

    /** The scripts and environments that launches name. Any thread may ask but the one that delivers: it may wait. */
    interface Blobs {
        Bytes content(BlobId id);
    }
}
