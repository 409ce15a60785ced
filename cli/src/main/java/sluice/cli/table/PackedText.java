package sluice.cli.table;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterOutputStream;

/** A whole listing that waits for its reader. All but its start is compressed, and is then far smaller than its rows. */
final class PackedText {
    private static final int PLAIN_BYTES = 1 << 20;

    private final Queue<byte[]> plain = new ArrayDeque<>();
    private final Queue<byte[]> packed = new ArrayDeque<>();
    private long sizeBytes;

    void add(byte[] piece) {
        sizeBytes += piece.length;
        if (sizeBytes <= PLAIN_BYTES) plain.add(piece);
        else packed.add(pack(piece));
    }

    /** It keeps no piece that it has handed over. */
    void drainTo(Consumer<byte[]> reader) {
        while (!plain.isEmpty()) reader.accept(plain.remove());
        while (!packed.isEmpty()) reader.accept(unpack(packed.remove()));
    }

    private static byte[] pack(byte[] piece) {
        var result = new ByteArrayOutputStream();
        try (var deflater = new Deflater(Deflater.BEST_SPEED);
                var out = new DeflaterOutputStream(result, deflater)) {
            out.write(piece);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return result.toByteArray();
    }

    private static byte[] unpack(byte[] piece) {
        var result = new ByteArrayOutputStream();
        try (var out = new InflaterOutputStream(result)) {
            out.write(piece);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return result.toByteArray();
    }
}
