package sluice.model.fields;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import sluice.model.text.Text;

/** Gathers the fields of one frame, after room for its head. Not safe across threads. */
public final class FieldWriter {
    public static final int MAX_FRAME_BYTES = 16 << 20;

    private static final int HEAD_BYTES = Integer.BYTES + 1 + Integer.BYTES;
    private static final int FIRST_CAPACITY_BYTES = 256;

    private ByteBuffer frame = ByteBuffer.allocate(FIRST_CAPACITY_BYTES).position(HEAD_BYTES);

    public FieldWriter u8(int value) {
        room(1).put((byte) value);
        return this;
    }

    public FieldWriter flag(boolean value) {
        return u8(value ? 1 : 0);
    }

    public FieldWriter u32(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    public FieldWriter u64(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    public FieldWriter bytes(byte[] bytes, int offset, int length) {
        u32(length).room(length).put(bytes, offset, length);
        return this;
    }

    /** Lengthens the bytes that were written last, whose length stands at {@code lengthAt}. */
    public void extend(int lengthAt, byte[] bytes, int offset, int length) {
        room(length).put(bytes, offset, length);
        frame.putInt(HEAD_BYTES + lengthAt, frame.getInt(HEAD_BYTES + lengthAt) + length);
    }

    public FieldWriter text(String text) {
        byte[] bytes = Text.encode(text);
        return bytes(bytes, 0, bytes.length);
    }

    /** The text {@code name=value}. A launch has hundreds of them, so ASCII is copied in one pass. */
    public void assignment(String name, String value) {
        int length = name.length() + 1 + value.length();
        int lengthAt = room(Integer.BYTES + length).position();
        int equalsAt = lengthAt + Integer.BYTES + name.length();
        if (copyAscii(name, lengthAt + Integer.BYTES) && copyAscii(value, equalsAt + 1)) {
            frame.putInt(lengthAt, length).put(equalsAt, (byte) '=').position(lengthAt + Integer.BYTES + length);
        } else {
            text(name + "=" + value);
        }
    }

    public FieldWriter texts(List<String> texts) {
        u32(texts.size());
        texts.forEach(this::text);
        return this;
    }

    public FieldWriter pairs(Map<String, String> pairs) {
        u32(pairs.size());
        pairs.forEach((key, value) -> text(key).text(value));
        return this;
    }

    public int sizeBytes() {
        return frame.position() - HEAD_BYTES;
    }

    /** The fields alone, to be nested in another frame. */
    public ByteBuffer fields() {
        return frame.slice(HEAD_BYTES, sizeBytes());
    }

    /** The whole frame, ready to be written. */
    public ByteBuffer finish(int type, int call) {
        return frame.flip()
                .putInt(frame.limit() - Integer.BYTES)
                .put((byte) type)
                .putInt(call)
                .rewind();
    }

    /** The same, where frames belong to no call. */
    public ByteBuffer finish(int type) {
        ByteBuffer whole = frame.slice(Integer.BYTES, frame.position() - Integer.BYTES);
        return whole.putInt(whole.limit() - Integer.BYTES).put((byte) type).rewind();
    }

    /** Returns false, part of the way through, if the text is not ASCII. */
    @SuppressWarnings("ByteBufferBackingArray") // The frame is allocated here.
    private boolean copyAscii(String text, int at) {
        byte[] target = frame.array();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c > Byte.MAX_VALUE) return false;
            target[at + i] = (byte) c;
        }
        return true;
    }

    private ByteBuffer room(int byteCount) {
        if (byteCount > MAX_FRAME_BYTES - frame.position()) {
            throw new IllegalStateException("a frame cannot hold more than " + MAX_FRAME_BYTES + " bytes");
        }
        if (frame.remaining() < byteCount) {
            frame = ByteBuffer.allocate(2 * frame.position() + byteCount).put(frame.flip());
        }
        return frame;
    }
}
