package sluice.wire.uplink;

import java.lang.System.Logger.Level;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.api.ClusterStopping;
import sluice.model.blob.BlobId;
import sluice.model.node.NodeOrder;
import sluice.model.step.StopCause;
import sluice.model.text.Bytes;
import sluice.wire.codec.Malformed;
import sluice.wire.link.Connection;
import sluice.wire.link.Endpoint;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Parcel;
import sluice.wire.protocol.Request;
import sluice.wire.steps.Peers;
import sluice.wire.trust.Identity;

/**
 * What a member does on each connection: it takes its configuration, sends its inventory, and then carries out orders and
 * reports. If any part fails the connection is closed, since the next begins by setting everything right.
 *
 * @param compute null on a login node
 */
public record Duty(Identity identity, Peers peers, InstantSource clock, Duty.@Nullable Compute compute)
        implements ControllerLink.Holder {
    private static final System.Logger LOG = System.getLogger(Duty.class.getName());

    public record Compute(NodeSide side, Reporter reporter, AgentPort port) {}

    @Override
    public void hold(Connection connection, long epoch, Consumer<List<Endpoint>> onControllers) {
        Pipe parcels = connection.open();
        parcels.send(
                Messages.REQUEST,
                new Request.Follow(compute == null ? null : compute.port().openFor(connection)));
        var pulse = new Pulse(connection, identity, clock);
        alongside(
                connection,
                () -> pulse.beatUntilLost(() -> compute == null
                        ? Optional.empty()
                        : compute.side().agent().vitals(compute.side().name())));
        Map<BlobId, Bytes> blobs = Map.of();
        for (boolean first = true; ; first = false) {
            Parcel parcel = parcels.awaitAnswer(Messages.PARCEL, Messages.MAX_RESULT_BYTES);
            if (parcel.epoch() != epoch) throw new Malformed("a parcel is of epoch " + parcel.epoch());
            if (parcel.controllers() != null) onControllers.accept(parcel.controllers());
            if (parcel.revoked() != null) peers.distrust(parcel.revoked());
            if (parcel.config() != null) pulse.pace(parcel.config().liveness());
            if (compute == null) continue;
            blobs = carryOut(compute, parcel, blobs);
            if (first) report(compute, connection, epoch);
            else if (parcel.wantsInventory()) compute.reporter().wantInventory();
        }
    }

    /** The controller has written its steps off, and may be running them again elsewhere. */
    @Override
    public void expelled() {
        peers.closeAll();
        if (compute == null) return;
        List<NodeOrder> stops = compute.side().inventories().get().stream()
                .<NodeOrder>flatMap(inventory -> inventory.live().stream()
                        .map(step -> new NodeOrder.Stop(inventory.node(), step, StopCause.ABANDONED)))
                .toList();
        compute.side().agent().deliver(stops, _ -> Bytes.EMPTY);
    }

    /** Returns the blobs that the controller now takes this node to have. */
    private static Map<BlobId, Bytes> carryOut(Compute compute, Parcel parcel, Map<BlobId, Bytes> kept) {
        if (parcel.config() != null) compute.side().agent().configure(parcel.config());
        Map<BlobId, Bytes> named = new HashMap<>();
        parcel.blobs().forEach(blob -> named.put(blob.id(), blob.content()));
        for (NodeOrder order : parcel.orders())
            Parcel.blobsOf(order).forEach(id -> named.computeIfAbsent(id, kept::get));
        if (!parcel.orders().isEmpty()) {
            compute.side().agent().deliver(parcel.orders(), id -> Objects.requireNonNull(named.get(id), id.hash()));
        }
        return named.isEmpty() ? kept : named;
    }

    private static void report(Compute compute, Connection connection, long epoch) {
        Pipe pipe = connection.open();
        alongside(
                connection,
                () -> compute.reporter()
                        .sendUntilLost(pipe, epoch, compute.side().inventories()));
    }

    private static void alongside(Connection connection, Runnable work) {
        Thread.ofVirtual().name("uplink").start(() -> {
            try (connection) {
                work.run();
            } catch (LinkLost | ClusterStopping over) {
                LOG.log(Level.DEBUG, "The connection has ended", over);
            }
        });
    }
}
