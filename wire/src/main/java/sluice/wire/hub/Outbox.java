package sluice.wire.hub;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.api.Nodes;
import sluice.model.blob.Blob;
import sluice.model.blob.BlobId;
import sluice.model.config.ClusterConfig;
import sluice.model.node.NodeOrder;
import sluice.wire.link.Backoff;
import sluice.wire.link.Connection;
import sluice.wire.link.Endpoint;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Parcel;

/**
 * What waits to go to a member on one connection. Posting never blocks. Orders are taken only once the node's inventory
 * has come, and a node that lets too many wait is dropped: either way its next inventory has them made again.
 */
final class Outbox {
    static final int MAX_WAITING_ORDERS = 16_384;

    private static final int MAX_ORDERS_A_PARCEL = 32;

    private final Connection connection;
    private final Roster roster;

    // Guarded by this.
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private boolean takesOrders;
    private boolean wantsInventory = true;
    private boolean woken;

    // Of the sending thread.
    private @Nullable ClusterConfig sentConfig;
    private @Nullable Set<String> sentRevoked;
    private @Nullable List<Endpoint> sentControllers;
    private Set<BlobId> blobsThere = Set.of();

    private volatile @Nullable Tailor lastTailor;

    private record Waiting(NodeOrder order, Nodes.Blobs blobs) {}

    private record Load(List<Waiting> orders, boolean wantsInventory) {}

    Outbox(Connection connection, Roster roster) {
        this.connection = connection;
        this.roster = roster;
    }

    Connection connection() {
        return connection;
    }

    void post(NodeOrder order, Nodes.Blobs blobs) {
        synchronized (this) {
            if (!takesOrders) return;
            if (waiting.size() < MAX_WAITING_ORDERS) {
                waiting.add(new Waiting(order, blobs));
                notifyAll();
                return;
            }
        }
        connection.drop("node " + order.node() + " has left " + MAX_WAITING_ORDERS + " orders waiting");
    }

    synchronized void takeOrders() {
        takesOrders = true;
    }

    synchronized boolean takesOrders() {
        return takesOrders;
    }

    /** Before the first inventory, that one is on its way. */
    synchronized void wantInventory() {
        wantsInventory |= takesOrders;
        notifyAll();
    }

    synchronized void wake() {
        woken = true;
        notifyAll();
    }

    void wakeIfReconfigured() {
        if (!roster.tailor().equals(lastTailor)) wake();
    }

    void sendUntilLost(Pipe pipe, Seat seat, long epoch) {
        pipe.onEnd(this::wake);
        while (!pipe.hasEnded()) {
            Load load = awaitLoad();
            // Read after the orders, so that it is no older than the configuration that they rest on.
            ClusterConfig config = configIfChanged(seat);
            Set<String> revoked = revokedIfChanged();
            List<Endpoint> controllers = controllersIfChanged();
            if (config == null
                    && revoked == null
                    && controllers == null
                    && load.orders().isEmpty()
                    && !load.wantsInventory()) continue;
            List<NodeOrder> orders = load.orders().stream().map(Waiting::order).toList();
            pipe.answer(
                    Messages.PARCEL,
                    new Parcel(
                            epoch,
                            config,
                            revoked,
                            controllers,
                            load.wantsInventory(),
                            orders,
                            newBlobs(load.orders())));
        }
    }

    private synchronized Load awaitLoad() {
        try {
            while (waiting.isEmpty() && !wantsInventory && !woken) wait();
        } catch (InterruptedException stopping) {
            throw Backoff.interrupted();
        }
        var orders = new ArrayList<Waiting>();
        while (!waiting.isEmpty() && orders.size() < MAX_ORDERS_A_PARCEL) orders.add(waiting.remove());
        var load = new Load(orders, wantsInventory);
        wantsInventory = false;
        woken = false;
        return load;
    }

    private @Nullable ClusterConfig configIfChanged(Seat seat) {
        Tailor tailor = roster.tailor();
        if (tailor.equals(lastTailor)) return null;
        lastTailor = tailor;
        ClusterConfig config = tailor.forSeat(seat);
        if (config.equals(sentConfig)) return null;
        sentConfig = config;
        return config;
    }

    private @Nullable Set<String> revokedIfChanged() {
        Set<String> revoked = roster.revoked();
        if (revoked.equals(sentRevoked)) return null;
        sentRevoked = revoked;
        return revoked;
    }

    private @Nullable List<Endpoint> controllersIfChanged() {
        List<Endpoint> controllers = roster.controllers();
        if (controllers.equals(sentControllers)) return null;
        sentControllers = controllers;
        return controllers;
    }

    /** So an array's script and environment cross once, not once a task. */
    private List<Blob> newBlobs(List<Waiting> orders) {
        Map<BlobId, Nodes.Blobs> named = new LinkedHashMap<>();
        orders.forEach(each -> Parcel.blobsOf(each.order()).forEach(id -> named.put(id, each.blobs())));
        var blobs = new ArrayList<Blob>();
        named.forEach((id, source) -> {
            if (!blobsThere.contains(id)) blobs.add(new Blob(source.content(id)));
        });
        if (!named.isEmpty()) blobsThere = named.keySet();
        return blobs;
    }
}
