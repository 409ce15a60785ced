package sluice.wire.codec;

import java.util.Arrays;
import java.util.function.Consumer;
import sluice.model.text.Text;

/** Writes one message in chunks, so that a large one is never whole in memory. */
public final class Encoder {
    public static final int MAX_CHUNK_BYTES = 16_000; // With its frame's header, it fits one TLS record.

    private static final int FIRST_BUFFER_BYTES = 256;

    private final Consumer<byte[]> chunks;
    private byte[] buffer = new byte[FIRST_BUFFER_BYTES];
    private int used;

    public Encoder(Consumer<byte[]> chunks) {
        this.chunks = chunks;
    }

    public void flag(boolean value) {
        number(value ? 1 : 0);
    }

    /** Zigzag, then seven bits a byte. */
    public void number(long value) {
        long rest = (value << 1) ^ (value >> 63);
        do {
            makeRoom();
            long low = rest & 0x7f;
            rest >>>= 7;
            buffer[used++] = (byte) (rest == 0 ? low : low | 0x80);
        } while (rest != 0);
    }

    public void bytes(byte[] value) {
        number(value.length);
        for (int done = 0; done < value.length; ) {
            makeRoom();
            int length = Math.min(value.length - done, buffer.length - used);
            System.arraycopy(value, done, buffer, used, length);
            used += length;
            done += length;
        }
    }

    public void text(String value) {
        bytes(Text.encode(value));
    }

    /** Hands over what is left. A message always ends with its chunk. */
    public void finish() {
        if (used > 0) chunks.accept(Arrays.copyOf(buffer, used));
        used = 0;
    }

    private void makeRoom() {
        if (used < buffer.length) return;
        if (used == MAX_CHUNK_BYTES) finish();
        else buffer = Arrays.copyOf(buffer, Math.min(MAX_CHUNK_BYTES, 8 * used));
    }
}
