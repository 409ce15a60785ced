package sluice.app.log;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;
import sluice.model.text.Text;

/**
 * Appends to a file. When that is full it becomes {@code NAME.1}, in place of the one before. A full disk is when a log
 * is wanted most, so {@code NAME.reserve} holds room, and gives up a little whenever an entry does not fit. Safe across
 * threads.
 */
public final class RotatingFile {
    private static final int BLOCK_BYTES = 4096;

    private final Path path;
    private final Path reserve;
    private final long maxBytes;
    private final int reserveBytes;

    public RotatingFile(Path path, long maxBytes, int reserveBytes) {
        this.path = path;
        this.reserve = path.resolveSibling(path.getFileName() + ".reserve");
        this.maxBytes = maxBytes;
        this.reserveBytes = reserveBytes;
    }

    /** Entries are rare, so the file is opened for each: it may then be deleted or rotated from outside too. */
    public synchronized void append(String entry) throws IOException {
        var bytes = ByteBuffer.wrap(Text.encode(entry));
        if (Files.exists(path) && Files.size(path) + bytes.remaining() > maxBytes) {
            Files.move(path, path.resolveSibling(path.getFileName() + ".1"), StandardCopyOption.ATOMIC_MOVE);
        }
        while (bytes.hasRemaining()) {
            try {
                write(path, bytes);
            } catch (IOException perhapsFull) {
                if (!drawOnReserve()) throw perhapsFull;
            }
        }
        refillReserve();
    }

    private boolean drawOnReserve() throws IOException {
        long held = reserve.toFile().length();
        if (held == 0) return false;
        try (var file = FileChannel.open(reserve, StandardOpenOption.WRITE)) {
            file.truncate(Math.max(0, held - BLOCK_BYTES));
        }
        return true;
    }

    private void refillReserve() {
        long missing = reserveBytes - reserve.toFile().length();
        if (missing <= 0 || path.toFile().getUsableSpace() < 2 * missing) return;
        var noise = new byte[(int) missing];
        ThreadLocalRandom.current().nextBytes(noise); // Zeros take no room on a disk that compresses.
        try {
            write(reserve, ByteBuffer.wrap(noise));
        } catch (IOException _) {
            // The next entry tries again.
        }
    }

    private static void write(Path to, ByteBuffer bytes) throws IOException {
        try (var file = FileChannel.open(to, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            file.write(bytes);
        }
    }
}
