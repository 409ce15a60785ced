package sluice.node.spool;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Whether the spool can be written. It is tried only after a launch has failed, and from then on every second until it
 * can. Trying finds what free space does not show: a quota, no inodes, a disk gone read-only. Safe across threads.
 */
public final class Room implements AutoCloseable {
    /** Enough for several claims, so that a node does not return to service for a single job. */
    private static final int MARGIN_BYTES = 64 << 10;

    private static final Duration PAUSE = Duration.ofSeconds(1);
    /** An administrator may have resumed the node too soon. */
    private static final int TRIES_BETWEEN_REMINDERS = 10;

    private static final System.Logger LOG = System.getLogger(Room.class.getName());

    private final Path spool;
    private final Runnable onChange;
    private final Object telling = new Object();
    private volatile @Nullable String trouble;
    private volatile boolean closed;

    /** {@code onChange} runs on a thread of its own, whenever {@link #trouble} has changed, and while it lasts. */
    public Room(Path spool, Runnable onChange) {
        this.spool = spool;
        this.onChange = onChange;
    }

    /** Null unless the spool is known to be unwritable. */
    public @Nullable String trouble() {
        return trouble;
    }

    /** Whether a launch that writes so much there, beside its claim, must wait. */
    public synchronized boolean lacks(int bytes) {
        if (trouble != null) return true;
        trouble = tryToWrite(bytes);
        if (trouble == null) return false;
        LOG.log(Level.WARNING, trouble + ". This machine takes no new jobs until " + spool + " can be written.");
        Thread.startVirtualThread(() -> await(bytes));
        return true;
    }

    @Override
    public void close() {
        closed = true;
    }

    private void await(int bytes) {
        int tries = 0;
        try {
            do {
                if (tries++ % TRIES_BETWEEN_REMINDERS == 0) tell();
                Thread.sleep(PAUSE);
                if (closed) return;
            } while (tryToWrite(bytes) != null);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return;
        }
        trouble = null;
        LOG.log(Level.INFO, "The spool can be written again.");
        tell();
    }

    /** One at a time, so that an older account cannot overtake a newer. */
    private void tell() {
        synchronized (telling) {
            onChange.run();
        }
    }

    /** Returns why it cannot, or null. */
    private @Nullable String tryToWrite(int bytes) {
        Path probe = spool.resolve("probe");
        var noise = new byte[bytes + MARGIN_BYTES];
        ThreadLocalRandom.current().nextBytes(noise); // Zeros take no room on a disk that compresses.
        try {
            try {
                Files.write(probe, noise);
            } finally {
                Files.deleteIfExists(probe);
            }
            return null;
        } catch (IOException failure) {
            String reason = failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
            return "The spool cannot be written: " + (reason == null ? failure : reason);
        }
    }
}
