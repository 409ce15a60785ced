package sluice.fabric.testing;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import sluice.fabric.mad.Mad;
import sluice.fabric.mad.Packet;
import sluice.fabric.mad.Transport;

/** A transport whose other end is the test. */
public final class MemoryTransport implements Transport {
    private final BiConsumer<MemoryTransport, Packet> wire;
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private final Consumer<Boolean> onAdvertised;
    private volatile boolean manager;
    private volatile boolean closed;

    /** The wire is given each packet that is sent. */
    public MemoryTransport(BiConsumer<MemoryTransport, Packet> wire, Consumer<Boolean> onAdvertised) {
        this.wire = wire;
        this.onAdvertised = onAdvertised;
    }

    public void deliver(Packet packet) {
        arrivals.add(new Arrival.Received(packet));
    }

    public void giveBack(Mad lost) {
        arrivals.add(new Arrival.Returned(lost));
    }

    public boolean isManager() {
        return manager;
    }

    public boolean isClosed() {
        return closed;
    }

    @Override
    public void send(Packet packet, Duration patience) {
        wire.accept(this, packet);
    }

    @Override
    public Arrival receive(Duration wait) {
        try {
            return arrivals.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    @Override
    public void advertiseManager(boolean present) {
        if (manager == present) return;
        manager = present;
        onAdvertised.accept(present);
    }

    @Override
    public void close() {
        advertiseManager(false);
        closed = true;
    }
}
