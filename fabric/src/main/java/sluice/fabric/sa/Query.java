package sluice.fabric.sa;

import java.util.Arrays;
import java.util.List;
import sluice.fabric.mad.Field;
import sluice.fabric.mad.Mad;
import sluice.fabric.smp.SmInfo;

/** A request to the administrator: a record as a template, and a mask that says which of its components count. */
final class Query {
    static final int GET_TABLE = 0x12;
    static final int DELETE = 0x15;
    static final int DATA_AT = 56;
    /** The default partition, as its full members give it. There is no other. */
    static final int PARTITION_KEY = 0xFFFF;

    private static final int GET_TRACE_TABLE = 0x13;
    private static final int RESPONSE = 0x80;
    private static final int FULL_MEMBERSHIP = 0x8000;
    private static final Field MANAGER_KEY = new Field(288, 64);
    private static final Field RECORD_WORDS = new Field(352, 16);
    private static final Field MASK = new Field(384, 64);
    /** The start of the header for segments: version 1, data, no response time, active. The kernel fills in the rest. */
    private static final Field SEGMENTATION = new Field(192, 24);

    private static final int SEGMENTED = 0x0101F9;
    private static final Field SEGMENT_NUMBER = new Field(224, 32);
    private static final Field PAYLOAD_BYTES = new Field(256, 32);
    private static final int PAYLOAD_AT = 36;

    final byte[] template;
    private final Mad mad;
    private final long mask;

    Query(Mad mad) {
        this.mad = mad;
        template = Arrays.copyOfRange(mad.bytes(), DATA_AT, Mad.BYTES);
        mask = MASK.get(mad.bytes(), 0);
    }

    int modifier() {
        return mad.modifier();
    }

    boolean givesManagerKey() {
        return MANAGER_KEY.get(mad.bytes(), 0) == SmInfo.CUSTOMARY_KEY;
    }

    boolean gives(Component component) {
        return (mask >>> component.maskBit() & 1) != 0;
    }

    boolean givesAll(Component... components) {
        return Arrays.stream(components).allMatch(this::gives);
    }

    int get(Component component) {
        return component.get(template);
    }

    /** Whether a record has the template's value in each of these components that is given. */
    boolean matches(byte[] record, List<Component> components) {
        for (Component component : components)
            if (gives(component) && !component.agrees(template, record)) return false;
        return true;
    }

    boolean allowsDefaultPartition(Component key) {
        return !gives(key) || (get(key) | FULL_MEMBERSHIP) == PARTITION_KEY;
    }

    /** Puts the template's value into a record, for each of these components that is given. */
    void echo(byte[] record, List<Component> components) {
        for (Component component : components) if (gives(component)) component.copy(template, record);
    }

    Mad reject(Rejection.Status status) {
        return new Mad(header(status.code, Mad.BYTES));
    }

    Mad answer(byte[] record) {
        byte[] bytes = header(0, Mad.BYTES);
        RECORD_WORDS.set(bytes, 0, Math.ceilDiv(record.length, Long.BYTES));
        System.arraycopy(record, 0, bytes, DATA_AT, record.length);
        return new Mad(bytes);
    }

    /** One datagram that ends with its last record, however long. The kernel cuts it into segments and sees them acknowledged. */
    Mad answerTable(List<byte[]> records) {
        int words = records.isEmpty() ? 0 : Math.ceilDiv(records.getFirst().length, Long.BYTES);
        byte[] bytes = header(0, DATA_AT + records.size() * words * Long.BYTES);
        SEGMENTATION.set(bytes, 0, SEGMENTED);
        SEGMENT_NUMBER.set(bytes, 0, 1);
        PAYLOAD_BYTES.set(bytes, 0, bytes.length - PAYLOAD_AT);
        RECORD_WORDS.set(bytes, 0, words);
        for (int i = 0; i < records.size(); i++) {
            System.arraycopy(records.get(i), 0, bytes, DATA_AT + i * words * Long.BYTES, records.get(i).length);
        }
        return new Mad(bytes);
    }

    private byte[] header(int status, int length) {
        int method = switch (mad.method()) {
            case Mad.SET -> Mad.GET;
            case GET_TRACE_TABLE -> GET_TABLE;
            default -> mad.method();
        };
        var bytes = new byte[length];
        System.arraycopy(mad.response(method | RESPONSE, status).bytes(), 0, bytes, 0, Mad.HEADER_BYTES);
        MASK.set(bytes, 0, mask);
        return bytes;
    }
}
