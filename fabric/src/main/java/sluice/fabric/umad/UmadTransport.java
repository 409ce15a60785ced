package sluice.fabric.umad;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import sluice.fabric.mad.Complaints;
import sluice.fabric.mad.Mad;
import sluice.fabric.mad.Packet;
import sluice.fabric.mad.Transport;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** A port of this machine, through /dev/infiniband. The kernel cuts the subnet administrator's long answers into packets. */
public final class UmadTransport implements Transport {
    private static final int[] CLASSES = {
        Mad.CLASS_DIRECTED, Mad.CLASS_SUBNET, Mad.CLASS_ADMINISTRATION, Mad.CLASS_PERFORMANCE
    };
    private static final Duration DRAIN_LIMIT = Duration.ofMillis(500);

    /**
     * How often the kernel repeats a part of a table that is not acknowledged. It has its own timeout for that. Given one of ours, it
     * would expect an answer to the table, and send it again for want of one.
     */
    private static final int SEGMENT_RETRIES = 3;

    /** A port that fails so many reads or writes in a row is gone. */
    private static final int MAX_FAILURES = 100;

    private static final int ENOSPC = 28;
    private static final int ETIMEDOUT = 110;

    private final Complaints complaints = new Complaints(UmadTransport.class);
    private final Libibumad library;
    private final LocalPort port;
    private final int descriptor;
    private final MemorySegment send;
    private final MemorySegment receive;
    private final UmadBuffer outgoing;
    private final UmadBuffer incoming;
    private final MemorySegment length = Arena.ofAuto().allocate(ValueLayout.JAVA_INT);
    private final Agents agents;
    private final AtomicInteger unanswered = new AtomicInteger();
    private int failedSends;
    private int failedReads;

    private UmadTransport(Libibumad library, LocalPort port, int descriptor) {
        this.library = library;
        this.port = port;
        this.descriptor = descriptor;
        send = library.function("umad_send");
        receive = library.function("umad_recv");
        int headerBytes = library.call("umad_size"); // It grows when the first port is opened.
        outgoing = new UmadBuffer(headerBytes);
        incoming = new UmadBuffer(headerBytes);
        agents = new Agents(library, port, descriptor);
    }

    /** Throws {@link Refused} without the library, such a port, or the permission to use it. */
    public static UmadTransport open(PortChoice choice) {
        var library = new Libibumad(Libibumad.NAME);
        library.call("umad_init");
        LocalPort port = LocalPort.choose(LocalPort.list(library), choice);
        int descriptor;
        try (Arena arena = Arena.ofConfined()) {
            descriptor = library.call(
                    "umad_open_port", arena.allocateFrom(port.adapter()).address(), port.number());
        }
        if (descriptor < 0) {
            throw new Refused(
                    Code.ACCESS_DENIED,
                    "Cannot open " + port + " for management (error " + -descriptor + ").",
                    "Run as root, or as a user who may write /dev/infiniband/umad*. If there is no such file, `modprobe ib_umad`.");
        }
        try {
            var transport = new UmadTransport(library, port, descriptor);
            for (int managementClass : CLASSES) transport.agents.register(managementClass);
            return transport;
        } catch (RuntimeException failure) {
            library.call("umad_close_port", descriptor);
            throw failure;
        }
    }

    @Override
    public void send(Packet packet, Duration patience) {
        Mad mad = packet.mad();

        outgoing.write(packet);
        int result = Libibumad.call(
                send,
                descriptor,
                agents.of(mad.managementClass()),
                outgoing.address(),
                mad.bytes().length,
                patience.toMillis(),
                patience.isZero() ? SEGMENT_RETRIES : 0);
        if (result >= 0) {
            failedSends = 0;
            if (patience.isPositive()) unanswered.incrementAndGet();
        } else if (!patience.isPositive()) { // Whoever chose that address must not be able to end us.
            complaints.warn("Could not reply to LID " + packet.address().lid() + " (" + mad + ").");
        } else if (++failedSends == MAX_FAILURES) {
            throw gone(result);
        }
    }

    @Override
    public @Nullable Arrival receive(Duration wait) {
        length.set(ValueLayout.JAVA_INT, 0, incoming.capacity());
        int result =
                Libibumad.call(receive, descriptor, incoming.address(), length.address(), Math.max(1, wait.toMillis()));
        int madBytes = length.get(ValueLayout.JAVA_INT, 0);
        if (result == -ENOSPC) incoming.ensureCapacity(madBytes); // The packet waits for the next read.
        if (result >= 0 || result == -ETIMEDOUT) failedReads = 0;
        else if (++failedReads == MAX_FAILURES) throw gone(result);
        if (result < 0) return null;
        Arrival arrival = incoming.read(madBytes);
        if (endsRequest(arrival)) unanswered.decrementAndGet();
        return arrival;
    }

    @Override
    public void advertiseManager(boolean present) {
        if (present) agents.advertiseManager();
        else agents.withdrawManager();
    }

    /** The simulator's library crashes on a packet for a closed port. So one that still expects answers is left to the process's end. */
    @Override
    public void close() {
        agents.withdrawManager();
        long deadline = System.nanoTime() + DRAIN_LIMIT.toNanos();
        try {
            while (System.nanoTime() - deadline < 0) {
                if (receive(Duration.ofMillis(5)) == null && unanswered.get() <= 0) {
                    library.call("umad_close_port", descriptor);
                    return;
                }
            }
        } catch (UncheckedIOException _) {
            library.call("umad_close_port", descriptor);
        }
    }

    @Override
    public String toString() {
        return port.toString();
    }

    private static boolean endsRequest(Arrival arrival) {
        return switch (arrival) {
            case Arrival.Returned _ -> true;
            case Arrival.Received(Packet packet) ->
                packet.mad().bytes().length >= Mad.HEADER_BYTES && packet.mad().isResponse();
        };
    }

    private UncheckedIOException gone(int result) {
        String message = "The InfiniBand port " + port + " has failed (error " + -result + ").";
        return new UncheckedIOException(message, new IOException(message));
    }
}
