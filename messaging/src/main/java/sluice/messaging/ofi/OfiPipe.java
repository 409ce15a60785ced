package sluice.messaging.ofi;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import sluice.messaging.pipe.Broken;
import sluice.messaging.pipe.Frame;
import sluice.messaging.pipe.Pipe;
import sluice.messaging.transport.Chain;

/**
 * Frames to and from one peer, in packets. It is made on the switchboard's thread, so it leaves the port alone until it is first used.
 */
final class OfiPipe implements Pipe {
    /** No frame is begun while this many packets are on their way to the peer. */
    static final int WINDOW = 4;

    /** How long packets that a peer sent before it closed may take. */
    private static final long STRAGGLER_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Traffic traffic;
    private final Lifeline lifeline;
    private final Arrivals arrivals;
    private final int room;

    private boolean enrolled;
    private boolean met;
    private long key;
    private long peer;
    private @Nullable String failure;

    private final Chain<Packet> staged = new Chain<>();
    private int inFlight;
    private int written;
    private int lastMessage;
    private boolean ending;

    private int readAtLastCheck = -1;
    private long lastHeardNanos;

    OfiPipe(Traffic traffic, Lifeline lifeline) {
        this.traffic = traffic;
        this.lifeline = lifeline;
        arrivals = new Arrivals(traffic);
        room = traffic.port.packetBytes - Packet.HEADER_BYTES;
    }

    /** A large message's parts may need progress here, so its end is not flushed until they have all left. */
    @Override
    public boolean flush() {
        for (Packet packet; (packet = staged.first()) != null; ) {
            if (failure != null || lifeline.hasHungUp()) return false;
            long status = traffic.port.send(packet, peer);
            if (status != 0) {
                if (status != -Fi.EAGAIN) fail("libfabric cannot send to it: " + traffic.port.explain(status));
                return false;
            }
            packet.leaveChain();
        }
        ending &= inFlight > 0 || failure != null;
        return !ending;
    }

    @Override
    public boolean write(int kind, long first, long second, MemorySegment payload, long offset, int length) {
        if (inFlight >= WINDOW) traffic.poll();
        if (inFlight >= WINDOW || !meet()) return false;
        try {
            copy(payload, offset, length);
        } catch (IOException cause) {
            fail(cause.getMessage());
            return false;
        }
        for (Packet packet = staged.first(); packet != null; packet = packet.next(), inFlight++) {
            packet.label(lifeline.peersKey(), written++, packet.next() == null ? kind : Packet.PIECE, first, second);
        }
        ending = kind == Frame.END;
        if (ending || kind == Frame.EAGER) lastMessage = written;
        return true;
    }

    @Override
    public int writePart(long ticket, MemorySegment buffer, long offset, long length) {
        int part = (int) Math.min(length, room);
        return write(Frame.PART, ticket, 0, buffer, offset, part) ? part : 0;
    }

    @Override
    public void giveBack() {}

    @Override
    public boolean read(Reader reader) throws Broken {
        meet();
        return arrivals.deliver(reader);
    }

    @Override
    public int descriptor() {
        return -1;
    }

    /** Packets take another way than the news of the end, so this waits for a whole check in which none came. */
    @Override
    public boolean isDead() throws Broken {
        lifeline.listen();
        if (!lifeline.hasHungUp() && failure == null) return false;
        int read = arrivals.delivered();
        if (read != readAtLastCheck) {
            readAtLastCheck = read;
            lastHeardNanos = System.nanoTime();
            return false;
        }
        if (failure != null && !lifeline.hasHungUp()) throw Broken.because(failure);
        return lifeline.farewell().orElse(read) - read <= 0 || System.nanoTime() - lastHeardNanos > STRAGGLER_NANOS;
    }

    @Override
    public boolean drain() {
        lifeline.listen();
        traffic.poll();
        arrivals.drop();
        flush();
        return written - lastMessage >= inFlight || failure != null || lifeline.hasHungUp();
    }

    @Override
    public void close() {
        arrivals.drop();
        dropStaged();
        if (enrolled) traffic.dismiss(key);
        lifeline.close(lastMessage);
    }

    boolean hasKey(long borne) {
        return key == borne;
    }

    void arrived(Packet packet) {
        arrivals.add(packet);
    }

    void sent(Packet packet) {
        inFlight--;
        traffic.release(packet);
    }

    void fail(@Nullable String reason) {
        if (failure == null) failure = reason;
    }

    /** Exchanges greetings, and is true once packets can be sent. */
    private boolean meet() {
        if (met || failure != null) return failure == null;
        try {
            if (!enrolled) {
                key = traffic.enrol(this);
                enrolled = true;
                lifeline.greet(key, traffic.port);
            }
            lifeline.listen();
            if (!lifeline.isGreeted() || lifeline.hasHungUp()) return false;
            if (!lifeline.peersProvider().equals(traffic.port.provider())) {
                throw new IOException("it uses libfabric's %s, and this endpoint %s: give both one FI_PROVIDER"
                        .formatted(lifeline.peersProvider(), traffic.port.provider()));
            }
            peer = traffic.port.insert(lifeline.peersName());
            met = true;
        } catch (IOException cause) {
            fail(cause.getMessage());
        }
        return met;
    }

    /** Stages all of the payload, or none. */
    private void copy(MemorySegment payload, long offset, int length) throws IOException {
        try {
            int done = 0;
            do {
                Packet packet = traffic.take(this);
                staged.add(packet);
                packet.length = Math.min(length - done, room);
                MemorySegment.copy(payload, offset + done, packet.memory, Packet.PAYLOAD_AT, packet.length);
                done += packet.length;
            } while (done < length);
        } catch (IOException | RuntimeException cause) {
            dropStaged();
            throw cause;
        }
    }

    private void dropStaged() {
        for (Packet packet; (packet = staged.first()) != null; ) traffic.release(packet);
    }
}
