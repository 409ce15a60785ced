package sluice.store.codec;

import org.jspecify.annotations.Nullable;
import sluice.model.text.Text;

/** Reads what an {@link Output} wrote. */
final class Input {
    private final byte[] bytes;
    private final @Nullable Repeats repeats;
    private int position;

    private Input(byte[] bytes, @Nullable Repeats repeats) {
        this.bytes = bytes;
        this.repeats = repeats;
    }

    static Input ofSealed(byte[] bytes, @Nullable Repeats repeats) {
        var in = new Input(bytes, repeats);
        int end = bytes.length - Integer.BYTES;
        in.position = end;
        if (end <= 0 || (in.tag() << Character.SIZE | in.tag()) != Codec.checksum(bytes, 0, end))
            throw new IllegalArgumentException("its checksum is wrong");
        in.position = 0;
        return in;
    }

    boolean isBefore(int end) {
        return position < end;
    }

    long number() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[position++];
            value |= (next & 0x7FL) << shift;
            if (next >= 0) return (value >>> 1) ^ -(value & 1);
        }
    }

    char tag() {
        position += Character.BYTES;
        return (char) (bytes[position - 2] << Byte.SIZE | (bytes[position - 1] & 0xFF));
    }

    String textUpTo(int end) {
        int start = position;
        position = end;
        return Text.decode(bytes, start, end - start);
    }

    Object sized(Format.Sized format) {
        boolean outermost = position == 0;
        int length = Math.toIntExact(number());
        int start = position;
        if (repeats == null || outermost) return format.readBody(this, start + length);
        int hash = Codec.checksum(bytes, start, length) + format.hashCode();
        Object value = repeats.find(format, hash, bytes, start, length);
        if (value == null) {
            value = format.readBody(this, start + length);
            repeats.offer(format, hash, bytes, start, length, value);
        }
        position = start + length;
        return value;
    }
}
