package sluice.fabric.mad;

import java.util.Arrays;

/**
 * A management datagram: a header that all classes share, and what its class defines. It wraps its bytes without copying them, so
 * nobody changes one that has been handed on. Only an answer of the subnet administrator may be longer than {@link #BYTES}.
 */
public final class Mad {
    public static final int BYTES = 256;
    public static final int HEADER_BYTES = 24;

    public static final int HOP_COUNT_AT = 7;

    /** Of a directed packet's path, whose first byte is unused. */
    public static final int EXITS_AT = 129;

    public static final int CLASS_SUBNET = 0x01;
    public static final int CLASS_ADMINISTRATION = 0x03;
    public static final int CLASS_PERFORMANCE = 0x04;
    public static final int CLASS_DIRECTED = 0x81;

    public static final int GET = 0x01;
    public static final int SET = 0x02;
    public static final int TRAP = 0x05;
    public static final int TRAP_REPRESS = 0x07;
    public static final int GET_RESPONSE = 0x81;

    public static final int STATUS_BUSY = 0x01;
    public static final int STATUS_BAD_VERSION = 0x04;
    public static final int STATUS_UNSUPPORTED = 0x0C;
    public static final int STATUS_BAD_VALUE = 0x1C;

    static final int BASE_VERSION = 1;

    private static final int RESPONSE_BIT = 0x80;

    /** In a directed packet the status's first bit says that it is on its way back. */
    private static final int RETURNING = 0x8000;

    private static final Field STATUS = new Field(32, 16);
    private static final Field TRANSACTION = new Field(64, 64);
    private static final Field ATTRIBUTE = new Field(128, 16);
    private static final Field MODIFIER = new Field(160, 32);

    private final byte[] bytes;

    /** The header can be read only if there are {@link #HEADER_BYTES}, as there are in all that a channel delivers. */
    public Mad(byte[] bytes) {
        this.bytes = bytes;
    }

    /** A request with nothing after its header. The channel gives it a transaction id. */
    public static Mad request(int managementClass, int method, int attribute, int modifier) {
        var bytes = new byte[BYTES];
        bytes[0] = BASE_VERSION;
        bytes[1] = (byte) managementClass;
        bytes[2] = (byte) versionOf(managementClass);
        bytes[3] = (byte) method;
        ATTRIBUTE.set(bytes, 0, attribute);
        MODIFIER.set(bytes, 0, modifier);
        return new Mad(bytes);
    }

    /** The version of a class that we speak. */
    public static int versionOf(int managementClass) {
        return managementClass == CLASS_ADMINISTRATION ? 2 : 1;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int baseVersion() {
        return Byte.toUnsignedInt(bytes[0]);
    }

    public int managementClass() {
        return Byte.toUnsignedInt(bytes[1]);
    }

    public boolean isSubnetManagement() {
        return managementClass() == CLASS_SUBNET || managementClass() == CLASS_DIRECTED;
    }

    public int classVersion() {
        return Byte.toUnsignedInt(bytes[2]);
    }

    public int method() {
        return Byte.toUnsignedInt(bytes[3]);
    }

    public boolean isResponse() {
        return (method() & RESPONSE_BIT) != 0;
    }

    /** Zero for success. */
    public int status() {
        int status = (int) STATUS.get(bytes, 0);
        return managementClass() == CLASS_DIRECTED ? status & ~RETURNING : status;
    }

    public long transactionId() {
        return TRANSACTION.get(bytes, 0);
    }

    public int attribute() {
        return (int) ATTRIBUTE.get(bytes, 0);
    }

    public int modifier() {
        return (int) MODIFIER.get(bytes, 0);
    }

    /** A copy that answers this one, for the caller to fill in. */
    public Mad response(int method, int status) {
        byte[] copy = Arrays.copyOf(bytes, BYTES);
        copy[3] = (byte) method;
        STATUS.set(copy, 0, managementClass() == CLASS_DIRECTED ? status | RETURNING : status);
        return new Mad(copy);
    }

    Mad withTransactionId(long id) {
        byte[] copy = bytes.clone();
        TRANSACTION.set(copy, 0, id);
        return new Mad(copy);
    }

    @Override
    public String toString() {
        if (bytes.length < HEADER_BYTES) return bytes.length + " bytes";
        return "class 0x%02x, method 0x%02x, attribute 0x%04x, modifier 0x%x, %d bytes"
                .formatted(managementClass(), method(), attribute(), modifier(), bytes.length);
    }
}
