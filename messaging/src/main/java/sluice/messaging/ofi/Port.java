package sluice.messaging.ofi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongUnaryOperator;
import sluice.messaging.libc.Native;

/** One libfabric endpoint, with a fabric, domain, address vector and completion queue of its own. One thread uses it at a time. */
final class Port {
    static final int MAX_NAME_BYTES = 256;

    /** More than any of the attribute structures, or an error entry. */
    static final int STRUCTURE_BYTES = 256;

    private static final int QUEUE_ENTRIES = 4096;

    /** The most that travels in a packet. */
    final int packetBytes;

    private final Libfabric library;
    private final long info;

    @SuppressWarnings("MustBeClosedChecker") // It is closed with the port.
    private final Arena arena = Arena.ofShared();

    private final MemorySegment result = arena.allocate(JAVA_LONG);

    /** The latest first, which is the order to close them in. A queue that is closed while it is bound is ruined. */
    private final Deque<Long> objects = new ArrayDeque<>();

    private final Deque<Long> regions = new ArrayDeque<>();
    private final long domain;
    private final long vector;
    private final long queue;
    private final long endpoint;
    private final MemorySegment send;
    private final MemorySegment receive;
    private final MemorySegment read;

    /** The name is left to the provider if it is empty. */
    Port(Libfabric library, long info, String name) throws IOException {
        this.library = library;
        this.info = info;
        // shm completes longer sends strictly in turn, so one to a stopped or dead peer would hold up those to all
        // others.
        packetBytes = provider().equals(SharedFiles.PROVIDER)
                ? (int) Field.TX_INJECT_SIZE.of(Field.INFO_TX.of(info))
                : Packet.MAX_BYTES;
        try {
            long fabric = open(
                    "a fabric", out -> Native.call(library.function("fi_fabric"), Field.INFO_FABRIC.of(info), out));
            domain = open("a domain", Field.OPEN_DOMAIN, Field.FABRIC_OPS, fabric, info);
            vector = open(
                    "an address vector",
                    Field.OPEN_AV,
                    Field.DOMAIN_OPS,
                    domain,
                    structure().address());
            long attributes = structure().address();
            Field.CQ_SIZE.set(attributes, QUEUE_ENTRIES);
            Field.CQ_FORMAT.set(attributes, Fi.CQ_FORMAT_MSG);
            queue = open("a completion queue", Field.OPEN_CQ, Field.DOMAIN_OPS, domain, attributes);
            endpoint = open("an endpoint", Field.OPEN_ENDPOINT, Field.DOMAIN_OPS, domain, info);
            if (!name.isEmpty()) {
                MemorySegment text = arena.allocateFrom(name);
                library.check(
                        "name its endpoint",
                        Native.call(
                                Field.SET_NAME.in(Field.CM_OPS, endpoint), endpoint, text.address(), text.byteSize()));
            }
            bind(endpoint, vector, 0);
            bind(endpoint, queue, Fi.SEND | Fi.RECV);
            enable(endpoint);
        } catch (IOException failure) {
            close();
            throw failure;
        }
        send = Field.SEND.in(Field.TAGGED_OPS, endpoint);
        receive = Field.RECEIVE.in(Field.TAGGED_OPS, endpoint);
        read = Field.READ.in(Field.CQ_OPS, queue);
    }

    String provider() {
        return Libfabric.providerOf(info);
    }

    long maxReceives() {
        return Field.RX_SIZE.of(Field.INFO_RX.of(info));
    }

    /** What a peer inserts, padded with zeros. */
    byte[] name() throws IOException {
        MemorySegment name = arena.allocate(MAX_NAME_BYTES, Long.BYTES);
        result.set(JAVA_LONG, 0, MAX_NAME_BYTES - 1);
        library.check(
                "tell its endpoint's name",
                Native.call(Field.GET_NAME.in(Field.CM_OPS, endpoint), endpoint, name.address(), result.address()));
        return name.toArray(JAVA_BYTE);
    }

    /** Returns the peer's fi_addr_t. */
    long insert(MemorySegment name) throws IOException {
        int count =
                (int) Native.call(Field.INSERT.in(Field.AV_OPS, vector), vector, name.address(), 1, result.address());
        if (count != 1) throw new IOException("libfabric refuses its address");
        return result.get(JAVA_LONG, 0);
    }

    /** It lasts as long as the port. It is registered whether or not the provider insists, so that there is one path. */
    Packet newPacket(int number) throws IOException {
        MemorySegment memory = arena.allocate(Packet.KEY_AT + packetBytes, 64);
        memory.set(JAVA_LONG, Packet.NUMBER_AT, number);
        library.check(
                "register memory (see `ulimit -l`)",
                Native.call(
                        Field.REGISTER.in(Field.MR_OPS, domain),
                        domain,
                        memory.address(),
                        memory.byteSize(),
                        Fi.SEND | Fi.RECV,
                        0,
                        number,
                        0,
                        result.address()));
        long region = result.get(JAVA_LONG, 0);
        regions.push(region);
        if ((Field.DOMAIN_MR_MODE.of(Field.INFO_DOMAIN.of(info)) & Fi.MR_ENDPOINT) != 0) {
            bind(region, endpoint, 0);
            enable(region);
        }
        return new Packet(memory, Field.MR_DESCRIPTOR.of(region));
    }

    /** Returns 0, or libfabric's negative error. */
    long send(Packet packet, long peer) {
        long context = packet.memory.address();
        long bytes = (long) Packet.HEADER_BYTES + packet.length;
        return Native.quick(send, endpoint, context + Packet.KEY_AT, bytes, packet.descriptor, peer, 0, context, 0, 0);
    }

    /** Posts it for any tag, so that libfabric keeps nothing of a stranger's. Returns 0, or a negative error. */
    long receive(Packet packet) {
        long context = packet.memory.address();
        return Native.quick(
                receive,
                endpoint,
                context + Packet.KEY_AT,
                packetBytes,
                packet.descriptor,
                Fi.ADDR_UNSPEC,
                0,
                -1,
                context,
                0);
    }

    /** Makes progress. Returns how many entries it wrote, or a negative error. */
    long read(MemorySegment entries, int most) {
        return Native.quick(read, queue, entries.address(), most, 0, 0, 0, 0, 0, 0);
    }

    /** False if there was no error entry after all. */
    boolean readError(MemorySegment entry) {
        return Native.call(
                        Field.READ_ERROR.in(Field.CQ_OPS, queue),
                        queue,
                        entry.fill((byte) 0).address(),
                        0)
                > 0;
    }

    String explain(long error) {
        return library.explain(error);
    }

    MemorySegment structure() {
        return arena.allocate(STRUCTURE_BYTES, Long.BYTES);
    }

    void close() {
        // The endpoint goes first, to stop using the regions. Where they are bound to it, it refuses until they have
        // gone.
        if (!regions.isEmpty() && close(objects.getFirst())) objects.pop();
        boolean closed = true;
        for (long region : regions) closed &= close(region);
        for (long object : objects) closed = closed && close(object);
        if (closed) arena.close();
    }

    private static boolean close(long object) {
        return (int) Native.call(Field.CLOSE.in(Field.OPS, object), object) == 0;
    }

    private long open(String what, Field function, Field table, long parent, long attributes) throws IOException {
        return open(what, out -> Native.call(function.in(table, parent), parent, attributes, out));
    }

    private long open(String what, LongUnaryOperator opener) throws IOException {
        library.check("open " + what + " of " + provider(), opener.applyAsLong(result.address()));
        objects.push(result.get(JAVA_LONG, 0));
        return objects.getFirst();
    }

    private void bind(long object, long other, long flags) throws IOException {
        library.check("bind its objects", Native.call(Field.BIND.in(Field.OPS, object), object, other, flags));
    }

    private void enable(long object) throws IOException {
        library.check("start " + provider(), Native.call(Field.CONTROL.in(Field.OPS, object), object, Fi.ENABLE));
    }
}
