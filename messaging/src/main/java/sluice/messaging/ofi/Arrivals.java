package sluice.messaging.ofi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import sluice.messaging.pipe.Broken;
import sluice.messaging.pipe.Frame;
import sluice.messaging.pipe.Pipe;
import sluice.messaging.transport.Chain;

/** Turns one peer's packets back into frames. They go by their numbers, since libfabric may complete them out of order. */
final class Arrivals {
    private final Traffic traffic;
    private final Chain<Packet> packets = new Chain<>();
    private final MemorySegment pieces = Arena.ofAuto().allocate(Frame.MAX_EAGER);
    private int piecesBytes;
    private int delivered;

    Arrivals(Traffic traffic) {
        this.traffic = traffic;
    }

    void add(Packet packet) {
        packets.add(packet);
    }

    /** How many packets have been, modulo 2^32. */
    int delivered() {
        return delivered;
    }

    /** True if there was any to deliver. */
    boolean deliver(Pipe.Reader reader) throws Broken {
        int before = delivered;
        for (Packet packet; (packet = next()) != null; delivered++) {
            deliver(packet, reader);
            traffic.repost(packet);
        }
        return delivered != before;
    }

    void drop() {
        for (Packet packet; (packet = packets.first()) != null; ) traffic.repost(packet);
    }

    private void deliver(Packet packet, Pipe.Reader reader) throws Broken {
        MemorySegment memory = packet.memory;
        int kind = memory.get(JAVA_INT, Packet.KIND_AT);
        long first = memory.get(JAVA_LONG, Packet.FIRST_AT);
        long second = memory.get(JAVA_LONG, Packet.SECOND_AT);
        int length = piecesBytes + packet.length;
        if (kind == Frame.PART) {
            reader.part(first, memory, Packet.PAYLOAD_AT, packet.length);
        } else if (length > Frame.MAX_EAGER) {
            throw Broken.violation("an overlong frame");
        } else if (kind != Packet.PIECE && piecesBytes == 0) {
            reader.frame(kind, first, second, memory, Packet.PAYLOAD_AT, length);
        } else {
            MemorySegment.copy(memory, Packet.PAYLOAD_AT, pieces, piecesBytes, packet.length);
            piecesBytes = kind == Packet.PIECE ? length : 0;
            if (kind != Packet.PIECE) reader.frame(kind, first, second, pieces, 0, length);
        }
    }

    private @Nullable Packet next() {
        Packet packet = packets.first();
        while (packet != null && packet.memory.get(JAVA_INT, Packet.SEQUENCE_AT) != delivered) packet = packet.next();
        return packet;
    }
}
