package sluice.app.home;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** A lock between processes. The kernel lets go of it when its holder dies, and no child inherits it. */
public final class LockFile implements AutoCloseable {
    private final FileChannel file;

    private LockFile(FileChannel file) {
        this.file = file;
    }

    /** Waits for its holder. */
    public static LockFile take(Path path) throws IOException {
        FileChannel file = open(path);
        file.lock();
        return new LockFile(file);
    }

    public static Optional<LockFile> tryTake(Path path) throws IOException {
        FileChannel file = open(path);
        if (file.tryLock() != null) return Optional.of(new LockFile(file));
        file.close();
        return Optional.empty();
    }

    /** By another process. */
    public static boolean isHeld(Path path) throws IOException {
        if (!Files.exists(path)) return false;
        try (FileChannel file = open(path)) {
            return file.tryLock() == null;
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private static FileChannel open(Path path) throws IOException {
        return FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }
}
