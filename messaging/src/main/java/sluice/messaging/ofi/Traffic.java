package sluice.messaging.ofi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.messaging.libc.Libc;
import sluice.messaging.transport.Chain;

/**
 * The packets of one port, which its pipes share. It keeps receives posted, and hands each arrival to the pipe whose key it
 * bears. Anyone may send to a libfabric endpoint, so what bears no key is dropped.
 */
final class Traffic {
    /** The bytes of an fi_cq_msg_entry. */
    static final int ENTRY_BYTES = 24;

    private static final int ENTRIES_PER_READ = Port.STRUCTURE_BYTES / ENTRY_BYTES;
    private static final int MAX_RECEIVES = 128;

    /** A key's low bits are its pipe's place here, and the other 44 are random. */
    private static final int PLACE_MASK = (1 << 20) - 1;

    private static final MemorySegment ALL_MEMORY = Libc.memoryAt(0, Long.MAX_VALUE);

    final Port port;

    private final SecureRandom random = new SecureRandom();
    private final MemorySegment entries;
    private final List<Packet> packets = new ArrayList<>();
    private final List<@Nullable OfiPipe> pipes = new ArrayList<>();
    private final Chain<Packet> spare = new Chain<>();
    private final Chain<Packet> unposted = new Chain<>();
    private long receives;

    Traffic(Port port) {
        this.port = port;
        entries = port.structure();
    }

    /** Returns the pipe's key. A peer that stalls may hold a window of receives, so each brings that many. */
    long enrol(OfiPipe pipe) throws IOException {
        long wanted = Math.min((pipes.size() + 2L) * OfiPipe.WINDOW, Math.min(MAX_RECEIVES, port.maxReceives()));
        for (; receives < wanted; receives++) repost(newPacket());
        pipes.add(pipe);
        return (random.nextLong() & ~PLACE_MASK) | (pipes.size() - 1);
    }

    void dismiss(long key) {
        pipes.set((int) key & PLACE_MASK, null);
    }

    Packet take(OfiPipe sender) throws IOException {
        Packet packet = spare.poll();
        if (packet == null) packet = newPacket();
        packet.sender = sender;
        return packet;
    }

    /** Takes back a packet that was for sending. */
    void release(Packet packet) {
        spare.addFirst(packet);
    }

    /** Takes back a packet that was received. It is posted at the next poll, by when any answer is on its way. */
    void repost(Packet packet) {
        unposted.add(packet);
    }

    /** True if anything completed. */
    boolean poll() {
        for (Packet packet; (packet = unposted.first()) != null && port.receive(packet) == 0; ) packet.leaveChain();
        long count = port.read(entries, ENTRIES_PER_READ);
        if (count == -Fi.EAVAIL) return takeError();
        for (long at = 0; at < count * ENTRY_BYTES; at += ENTRY_BYTES) {
            Packet packet = packetOf(entries.get(JAVA_LONG, at + Field.ENTRY_CONTEXT.offset));
            if (packet.sender != null) packet.sender.sent(packet);
            else arrived(packet, entries.get(JAVA_LONG, at + Field.ENTRY_LENGTH.offset));
        }
        return count > 0;
    }

    private void arrived(Packet packet, long bytes) {
        long key = packet.memory.get(JAVA_LONG, Packet.KEY_AT);
        int place = (int) key & PLACE_MASK;
        OfiPipe pipe = place < pipes.size() ? pipes.get(place) : null;
        packet.length = (int) bytes - Packet.HEADER_BYTES;
        boolean whole = bytes >= Packet.HEADER_BYTES && bytes <= port.packetBytes;
        if (whole && pipe != null && pipe.hasKey(key)) pipe.arrived(packet);
        else repost(packet);
    }

    /** A receive that failed does not say whose it was. If it was a peer's, that peer's send has failed too, or it is dead. */
    private boolean takeError() {
        if (!port.readError(entries)) return false;
        long context = Field.ERROR_CONTEXT.of(entries.address());
        // An error of the provider's own has no context, or one that is not ours.
        for (Packet packet : packets) {
            if (packet.memory.address() != context) continue;
            if (packet.sender == null) {
                repost(packet);
            } else {
                packet.sender.fail(
                        "libfabric could not send to it: " + port.explain(Field.ERROR_NUMBER.of(entries.address())));
                packet.sender.sent(packet);
            }
        }
        return true;
    }

    private Packet packetOf(long context) {
        return packets.get((int) ALL_MEMORY.get(JAVA_LONG, context + Packet.NUMBER_AT));
    }

    private Packet newPacket() throws IOException {
        packets.add(port.newPacket(packets.size()));
        return packets.getLast();
    }
}
