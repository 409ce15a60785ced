package sluice.cli.client;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import sluice.model.text.Text;

/** Gathers the fields of one frame, after room for its head. Not safe across threads. */
final class FieldWriter {
    private static final int HEAD_BYTES = Integer.BYTES + 1 + Integer.BYTES;
    private static final int FIRST_CAPACITY_BYTES = 256;

    private ByteBuffer frame = ByteBuffer.allocate(FIRST_CAPACITY_BYTES).position(HEAD_BYTES);

    FieldWriter u8(int value) {
        room(1).put((byte) value);
        return this;
    }

    FieldWriter flag(boolean value) {
        return u8(value ? 1 : 0);
    }

    FieldWriter u32(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    FieldWriter u64(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    FieldWriter bytes(byte[] bytes, int offset, int length) {
        u32(length).room(length).put(bytes, offset, length);
        return this;
    }

    /** Lengthens the bytes that were written last, whose length stands at {@code lengthAt}. */
    void extend(int lengthAt, byte[] bytes, int offset, int length) {
        room(length).put(bytes, offset, length);
        frame.putInt(HEAD_BYTES + lengthAt, frame.getInt(HEAD_BYTES + lengthAt) + length);
    }

    FieldWriter text(String text) {
        byte[] bytes = Text.encode(text);
        return bytes(bytes, 0, bytes.length);
    }

    FieldWriter texts(List<String> texts) {
        u32(texts.size());
        texts.forEach(this::text);
        return this;
    }

    FieldWriter pairs(Map<String, String> pairs) {
        u32(pairs.size());
        pairs.forEach((key, value) -> text(key).text(value));
        return this;
    }

    int sizeBytes() {
        return frame.position() - HEAD_BYTES;
    }

    /** The whole frame, ready to be written. */
    ByteBuffer finish(int type, int call) {
        return frame.flip()
                .putInt(frame.limit() - Integer.BYTES)
                .put((byte) type)
                .putInt(call)
                .rewind();
    }

    private ByteBuffer room(int byteCount) {
        if (byteCount > Protocol.MAX_FRAME_BYTES - frame.position()) {
            throw new IllegalStateException("a frame cannot hold more than " + Protocol.MAX_FRAME_BYTES + " bytes");
        }
        if (frame.remaining() < byteCount) {
            frame = ByteBuffer.allocate(2 * frame.position() + byteCount).put(frame.flip());
        }
        return frame;
    }
}
