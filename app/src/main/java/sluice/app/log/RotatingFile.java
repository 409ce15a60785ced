package sluice.app.log;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import sluice.model.text.Text;

/** Appends to a file. When that is full it becomes {@code NAME.1}, in place of the one before. Safe across threads. */
public final class RotatingFile {
    private final Path path;
    private final long maxBytes;

    public RotatingFile(Path path, long maxBytes) {
        this.path = path;
        this.maxBytes = maxBytes;
    }

    /** Entries are rare, so the file is opened for each: it may then be deleted or rotated from outside too. */
    public synchronized void append(String entry) throws IOException {
        byte[] bytes = Text.encode(entry);
        if (Files.exists(path) && Files.size(path) + bytes.length > maxBytes) {
            Files.move(path, path.resolveSibling(path.getFileName() + ".1"), StandardCopyOption.ATOMIC_MOVE);
        }
        Files.write(path, bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
