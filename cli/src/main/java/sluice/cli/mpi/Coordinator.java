package sluice.cli.mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.mpi.FromNode;
import sluice.api.mpi.MpiChannel;
import sluice.cli.command.Mailbox;
import sluice.cli.relay.Lane;

/**
 * Runs a {@link Switchboard} between a step's nodes, with a thread for each. It touches neither the caller's streams nor the
 * controller's writer. It keeps nothing durable: the nodes tell the next one what is still open.
 */
public final class Coordinator implements AutoCloseable {
    private final Switchboard switchboard; // Guarded by this.
    private final Mailbox mailbox;
    private final List<MpiChannel> channels = new ArrayList<>();
    private final AtomicInteger openLanes;
    private final Semaphore delivering = new Semaphore(1, true);
    private volatile boolean closed;

    /** {@code mailbox} is woken when there is a new verdict, and when a node has no more to say. */
    public Coordinator(Cluster cluster, List<Lane> lanes, boolean survivesCrashes, Mailbox mailbox) {
        this.mailbox = mailbox;
        switchboard = new Switchboard(lanes, survivesCrashes);
        openLanes = new AtomicInteger(lanes.size());
        lanes.forEach(lane -> channels.add(cluster.coordinate(lane.step(), lane.node())));
        lanes.forEach(lane -> mailbox.delegate("coordinator", () -> listen(lane)));
    }

    public synchronized @Nullable Verdict verdict() {
        return switchboard.verdict();
    }

    /** Whether no verdict can come any more. */
    public boolean isDone() {
        return openLanes.get() == 0;
    }

    /**
     * Returns once the results that some nodes have are with all that wait for them. No node may finish before that, since a
     * coordinator after a restart would need its contribution again.
     */
    public void awaitDeliveries() {
        delivering.acquireUninterruptibly();
        delivering.release();
    }

    @Override
    public void close() {
        closed = true;
        channels.forEach(MpiChannel::close);
    }

    private void listen(Lane lane) {
        MpiChannel channel = channels.get(lane.index());
        for (boolean more = true; more; ) {
            FromNode message = channel.read();
            if (closed) break;
            deliver(hear(lane, message));
            more = !(message instanceof FromNode.End);
        }
        openLanes.decrementAndGet();
    }

    private synchronized List<Switchboard.Delivery> hear(Lane lane, FromNode message) {
        Verdict before = switchboard.verdict();
        List<Switchboard.Delivery> deliveries = switchboard.hear(lane, message);
        if (!Objects.equals(before, switchboard.verdict())) mailbox.wake();
        return deliveries;
    }

    private void deliver(List<Switchboard.Delivery> deliveries) {
        if (deliveries.isEmpty()) return;
        delivering.acquireUninterruptibly();
        try {
            deliveries.forEach(delivery -> channels.get(delivery.to().index()).send(delivery.message()));
        } finally {
            delivering.release();
        }
    }
}
