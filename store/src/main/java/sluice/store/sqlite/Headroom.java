package sluice.store.sqlite;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/**
 * Keeps a store usable on a full disk, since the cure may be to cancel the job that fills it. SQLite writes its log from
 * the start again and again, and never shortens it, so a log that was made long is room that nobody else can take. New
 * jobs are refused before they would use it up.
 */
final class Headroom {
    /** Twice the length at which SQLite empties the log. */
    private static final long LOG_BYTES = 8 << 20;

    private static final int MAX_PARTS_OF_FREE_SPACE = 4;
    private static final long MIN_FREE_BYTES = 256 << 10;
    private static final System.Logger LOG = System.getLogger(Headroom.class.getName());

    private Headroom() {}

    /** Nothing may be writing. SQLite reads a log only as far as its checksums hold, so it ignores the zeros. */
    static void reserve(Path log) {
        try (var file = FileChannel.open(log, StandardOpenOption.APPEND)) {
            long wanted = Math.min(LOG_BYTES - file.size(), log.toFile().getUsableSpace() / MAX_PARTS_OF_FREE_SPACE);
            var zeros = ByteBuffer.allocate(64 << 10);
            while (wanted > 0) wanted -= file.write(zeros.clear());
        } catch (IOException failure) {
            LOG.log(Level.WARNING, "No room is set aside for when the disk is full: " + failure);
        }
    }

    static Optional<String> shortage(Path file) {
        // Some file systems give no figures at all.
        boolean full =
                file.toFile().getUsableSpace() < MIN_FREE_BYTES && file.toFile().getTotalSpace() > 0;
        return full ? Optional.of(diskIsFull(file)) : Optional.empty();
    }

    static String diskIsFull(Path file) {
        return "The disk that holds " + file + " is full.";
    }
}
