package sluice.node.protocol;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import sluice.model.fields.FieldReader;

/** A frame that was received. The types are those of native/supervisor/protocol.h. */
public record Frame(int type, FieldReader fields) {
    static final int SPEC = 1;
    static final int STOP = 2;
    static final int SIGNAL = 3;
    static final int PACE = 4;
    static final int NOTE = 5;
    static final int SAMPLE = 6;
    static final int FOLLOW = 7;
    static final int ACKNOWLEDGE = 8;
    static final int INPUT = 9;
    static final int RESIZE = 10;
    static final int JOURNAL_FOLLOW = 32;
    static final int JOURNAL_ADD = 33;
    static final int PMI_REPLY = 34;
    static final int PMIX_HOST = 35;

    public static final int REFUSED = 64;
    public static final int LISTENING = 65;
    public static final int USAGE = 66;
    public static final int ENDED = 67;
    public static final int INPUT_HELD = 68;
    public static final int DATA = 69;
    public static final int NOTICE = 70;
    public static final int TASK_ENDED = 71;
    public static final int JOURNAL_LENGTH = 96;
    public static final int JOURNAL_ENTRY = 97;
    public static final int JOURNAL_TASK_ENDED = 98;
    public static final int PMI_REQUEST = 99;
    public static final int PMIX_WANTED = 100;
    public static final int PMIX_HOSTED = 101;

    /** The first frame of a claim, which a supervisor writes without reading it. */
    public static final int CLAIM = 128;

    static boolean startsWithWhole(ByteBuffer bytes) {
        if (bytes.remaining() < Integer.BYTES) return false;
        int length = bytes.getInt(bytes.position());
        return length > 0 && length <= bytes.remaining() - Integer.BYTES;
    }

    /** Takes the next frame, if all of it is there. */
    public static @Nullable Frame take(ByteBuffer bytes) {
        if (!startsWithWhole(bytes)) return null;
        byte[] content = new byte[bytes.getInt()];
        bytes.get(content);
        var fields = new FieldReader(content);
        return new Frame(fields.u8(), fields);
    }
}
