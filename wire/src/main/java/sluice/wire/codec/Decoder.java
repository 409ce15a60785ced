package sluice.wire.codec;

import java.util.Arrays;
import java.util.function.Supplier;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/** Reads one message from chunks. Memory is taken as bytes arrive, never on the word of a length. */
public final class Decoder {
    private static final int MAX_DEPTH = 64;

    private final Supplier<byte[]> chunks;
    private final long limitBytes;
    private long receivedBytes;
    private byte[] chunk = {};
    private int position;
    private int depth;

    public Decoder(Supplier<byte[]> chunks, long limitBytes) {
        this.chunks = chunks;
        this.limitBytes = limitBytes;
    }

    public boolean flag() {
        return index(2) == 1;
    }

    public long number() {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            fill();
            byte next = chunk[position++];
            zigzag |= (next & 0x7fL) << shift;
            if (next >= 0) return (zigzag >>> 1) ^ -(zigzag & 1);
        }
        throw new Malformed("a number is too long");
    }

    /** One of {@code choices} alternatives. */
    public int index(int choices) {
        long index = number();
        if (index < 0 || index >= choices) throw new Malformed("there is no alternative " + index + " of " + choices);
        return (int) index;
    }

    /** A number of things that follow, which the rest of the limit must have room for. */
    public int count() {
        long count = number();
        if (count < 0 || count > Integer.MAX_VALUE) throw new Malformed("a count is " + count);
        if (count > limitBytes - receivedBytes + chunk.length - position) throw tooLarge();
        return (int) count;
    }

    public byte[] bytes() {
        int length = count();
        byte[] value = new byte[Math.min(length, Encoder.MAX_CHUNK_BYTES)];
        for (int done = 0; done < length; ) {
            fill();
            if (done == value.length) value = Arrays.copyOf(value, (int) Math.min(length, 4L * done));
            int piece = Math.min(value.length - done, chunk.length - position);
            System.arraycopy(chunk, position, value, done, piece);
            position += piece;
            done += piece;
        }
        return value;
    }

    public String text() {
        return Text.decode(bytes());
    }

    public void finish() {
        if (position < chunk.length) throw new Malformed("bytes follow the end of a message");
    }

    void descend() {
        if (++depth > MAX_DEPTH) throw new Malformed("records are nested more than " + MAX_DEPTH + " deep");
    }

    void ascend() {
        depth--;
    }

    private void fill() {
        while (position == chunk.length) {
            chunk = chunks.get();
            position = 0;
            receivedBytes += chunk.length;
            if (receivedBytes > limitBytes) throw tooLarge();
        }
    }

    private Refused tooLarge() {
        return new Refused(
                Code.OVER_LIMIT,
                "A message between machines is over its limit of " + limitBytes + " bytes.",
                "Ask for less at a time.");
    }
}
