package sluice.wire.uplink;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.Supplier;
import sluice.model.node.NodeReport;
import sluice.wire.link.Backoff;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Reports;
import sluice.wire.protocol.Request;

/** Keeps the agent's reports until the controller has them. An inventory stands in for the ends of steps, however many. */
public final class Reporter {
    /** Beyond this the ends of steps give way to an inventory, and then the oldest of the rest is dropped. */
    static final int MAX_WAITING = 4096;

    // Guarded by this.
    private final SequencedSet<NodeReport> waiting = new LinkedHashSet<>();
    private boolean inventoryDue;

    /** Never blocks. */
    public synchronized void post(NodeReport report) {
        if (report instanceof NodeReport.Inventory) inventoryDue = true;
        else waiting.add(report);
        if (waiting.size() > MAX_WAITING) giveWayToInventory();
        if (waiting.size() > MAX_WAITING) waiting.removeFirst();
        notifyAll();
    }

    synchronized void wantInventory() {
        inventoryDue = true;
        notifyAll();
    }

    void sendUntilLost(Pipe pipe, long epoch, Supplier<List<NodeReport.Inventory>> inventories) {
        pipe.onEnd(this::wake);
        pipe.send(Messages.REQUEST, new Request.Report());
        for (boolean first = true; ; first = false) {
            boolean withInventory;
            List<NodeReport> taken;
            synchronized (this) {
                if (!first) awaitNews(pipe);
                if (pipe.hasEnded()) return;
                withInventory = first || inventoryDue;
                if (withInventory) giveWayToInventory();
                inventoryDue = false;
                taken = List.copyOf(waiting);
            }
            var batch = new ArrayList<>(taken);
            // Taken after the ends were dropped, so it has them all.
            if (withInventory) batch.addAll(0, inventories.get());
            pipe.send(Messages.REPORTS, new Reports(epoch, batch));
            pipe.awaitAnswer(Messages.FLAG, Messages.MAX_SMALL_BYTES);
            synchronized (this) {
                taken.forEach(waiting::remove);
            }
        }
    }

    private void giveWayToInventory() {
        inventoryDue |= waiting.removeIf(NodeReport.StepEnded.class::isInstance);
    }

    private void awaitNews(Pipe pipe) {
        try {
            while (waiting.isEmpty() && !inventoryDue && !pipe.hasEnded()) wait();
        } catch (InterruptedException stopping) {
            throw Backoff.interrupted();
        }
    }

    private synchronized void wake() {
        notifyAll();
    }
}
