package sluice.messaging.ofi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import sluice.messaging.transport.Chain;

/**
 * Registered memory for one frame, to send or to receive. libfabric is never lent a caller's buffer, since it cannot be made to
 * give one back while the peer is stopped.
 *
 * <p>It begins with the fi_context2 that libfabric may use, and then its number, so a completion's context leads back to it.
 */
final class Packet extends Chain.Node<Packet> {
    static final int NUMBER_AT = 64;

    /** What travels begins here, with the receiver's key for the pipe. */
    static final int KEY_AT = 96;

    static final int SEQUENCE_AT = 104;
    static final int KIND_AT = 108;
    static final int FIRST_AT = 112;
    static final int SECOND_AT = 120;
    static final int PAYLOAD_AT = 128;

    static final int HEADER_BYTES = PAYLOAD_AT - KEY_AT;
    static final int MAX_BYTES = 256 * 1024;

    /** As a kind: the beginning of the payload of a frame that is too long for one packet. */
    static final int PIECE = 0;

    final MemorySegment memory;
    final long descriptor;

    /** Of the payload. */
    int length;

    /** Null for a packet that receives. */
    @Nullable
    OfiPipe sender;

    Packet(MemorySegment memory, long descriptor) {
        this.memory = memory;
        this.descriptor = descriptor;
    }

    void label(long key, int sequence, int kind, long first, long second) {
        memory.set(JAVA_LONG, KEY_AT, key);
        memory.set(JAVA_INT, SEQUENCE_AT, sequence);
        memory.set(JAVA_INT, KIND_AT, kind);
        memory.set(JAVA_LONG, FIRST_AT, first);
        memory.set(JAVA_LONG, SECOND_AT, second);
    }
}
