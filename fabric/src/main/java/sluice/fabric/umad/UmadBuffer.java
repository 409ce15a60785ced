package sluice.fabric.umad;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import sluice.fabric.mad.Address;
import sluice.fabric.mad.Mad;
import sluice.fabric.mad.Packet;
import sluice.fabric.mad.Transport;

/** Native memory for one packet as the kernel takes and gives it: an ib_user_mad, followed by the datagram. For one thread at a time. */
final class UmadBuffer {
    // The layout of ib_user_mad. Its address is in network order, but for the index of the partition key.
    private static final int STATUS_AT = 4;
    private static final int QUEUE_PAIR_AT = 20;
    private static final int QUEUE_KEY_AT = 24;
    private static final int LID_AT = 28;
    private static final int SERVICE_LEVEL_AT = 30;
    private static final int PKEY_INDEX_AT = 56;
    private static final ValueLayout.OfInt NETWORK_INT = ValueLayout.JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfChar NETWORK_SHORT = ValueLayout.JAVA_CHAR.withOrder(ByteOrder.BIG_ENDIAN);

    /** The well-known key of queue pair 1. */
    private static final int GENERAL_SERVICES_KEY = 0x8001_0000;

    private final int headerBytes;
    private MemorySegment memory;

    UmadBuffer(int headerBytes) {
        this.headerBytes = headerBytes;
        memory = allocate(Mad.BYTES);
    }

    long address() {
        return memory.address();
    }

    int capacity() {
        return (int) memory.byteSize() - headerBytes;
    }

    void ensureCapacity(int madBytes) {
        if (madBytes > capacity()) memory = allocate(madBytes);
    }

    void write(Packet packet) {
        byte[] bytes = packet.mad().bytes();
        Address to = packet.address();
        ensureCapacity(bytes.length);
        memory.set(NETWORK_INT, QUEUE_PAIR_AT, to.queuePair());
        memory.set(NETWORK_INT, QUEUE_KEY_AT, to.queuePair() == 0 ? 0 : GENERAL_SERVICES_KEY);
        memory.set(NETWORK_SHORT, LID_AT, (char) to.lid());
        memory.set(ValueLayout.JAVA_BYTE, SERVICE_LEVEL_AT, (byte) to.serviceLevel());
        if (hasPkeyIndex()) memory.set(ValueLayout.JAVA_CHAR, PKEY_INDEX_AT, (char) to.pkeyIndex());
        MemorySegment.copy(bytes, 0, memory, ValueLayout.JAVA_BYTE, headerBytes, bytes.length);
    }

    Transport.Arrival read(int madBytes) {
        var bytes = new byte[Math.clamp(madBytes, 0, capacity())];
        MemorySegment.copy(memory, ValueLayout.JAVA_BYTE, headerBytes, bytes, 0, bytes.length);
        if (memory.get(ValueLayout.JAVA_INT, STATUS_AT) != 0) return new Transport.Arrival.Returned(new Mad(bytes));
        var from = new Address(
                memory.get(NETWORK_SHORT, LID_AT),
                memory.get(NETWORK_INT, QUEUE_PAIR_AT),
                memory.get(ValueLayout.JAVA_BYTE, SERVICE_LEVEL_AT),
                hasPkeyIndex() ? memory.get(ValueLayout.JAVA_CHAR, PKEY_INDEX_AT) : 0);
        return new Transport.Arrival.Received(new Packet(from, new Mad(bytes)));
    }

    private boolean hasPkeyIndex() {
        return headerBytes > PKEY_INDEX_AT;
    }

    private MemorySegment allocate(int madBytes) {
        return Arena.ofAuto().allocate((long) headerBytes + madBytes, Long.BYTES);
    }
}
