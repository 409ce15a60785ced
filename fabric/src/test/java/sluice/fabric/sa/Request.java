package sluice.fabric.sa;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import sluice.fabric.mad.Address;
import sluice.fabric.mad.Mad;
import sluice.fabric.mad.Packet;

/** Writes requests and reads answers by the byte offsets and mask bits of the specification, sharing nothing with the product. */
final class Request {
    static final int GET = 0x01;
    static final int SET = 0x02;
    static final int GET_TABLE = 0x12;
    static final int DELETE = 0x15;
    static final long LINK_LOCAL = 0xFE80L << 48;
    private static final int DATA_AT = 56;

    private final Mad mad;
    private final ByteBuffer bytes;

    Request(int method, int attribute) {
        mad = Mad.request(Mad.CLASS_ADMINISTRATION, method, attribute, 0);
        bytes = ByteBuffer.wrap(mad.bytes());
    }

    /** A join or a leave, with no more than the group, the port and the join state. */
    static Request membership(int method, Gid group, long portGuid, int joinState) {
        return new Request(method, 0x38)
                .gid(0, 0, group)
                .gid(1, 16, new Gid(LINK_LOCAL, portGuid))
                .with(16, 48, 1, joinState);
    }

    /** Adds what a join needs to make a group: Q_Key, traffic class, P_Key, service level and flow label. */
    Request founding() {
        return with(2, 32, 4, 0x0B1B)
                .with(6, 39, 1, 0)
                .with(7, 40, 2, 0xFFFF)
                .with(12, 44, 1, 0)
                .with(13, 45, 2, 0);
    }

    Request with(int maskBit, int offset, int length, long value) {
        bytes.putLong(48, bytes.getLong(48) | 1L << maskBit);
        for (int i = 0; i < length; i++) bytes.put(DATA_AT + offset + i, (byte) (value >>> (8 * (length - 1 - i))));
        return this;
    }

    Request gid(int maskBit, int offset, Gid gid) {
        return with(maskBit, offset, 8, gid.prefix()).with(maskBit, offset + 8, 8, gid.suffix());
    }

    /** A byte that holds a selector and a code, which have a mask bit each. */
    Request selected(int selectorBit, int offset, int value) {
        return with(selectorBit, offset, 1, value).with(selectorBit + 1, offset, 1, value);
    }

    Request withManagerKey() {
        bytes.putLong(36, 1);
        return this;
    }

    Mad mad() {
        return mad;
    }

    Packet at(int lid) {
        return new Packet(Address.generalServices(lid), mad);
    }

    static List<ByteBuffer> records(Mad answer) {
        var all = ByteBuffer.wrap(answer.bytes());
        int size = 8 * all.getShort(44);
        var records = new ArrayList<ByteBuffer>();
        for (int at = DATA_AT; size > 0 && at + size <= all.limit(); at += size) records.add(all.slice(at, size));
        return records;
    }

    static ByteBuffer record(Mad answer) {
        if (answer.status() != 0) throw new AssertionError("status 0x" + Integer.toHexString(answer.status()));
        return records(answer).getFirst();
    }
}
