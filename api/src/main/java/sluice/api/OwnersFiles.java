package sluice.api;

import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import sluice.model.user.User;

/** Reads a file with no more rights than its job's owner has. */
public interface OwnersFiles {
    /** The file need not exist yet. */
    File open(User owner, String path) throws IOException;

    /** One thread owns it. */
    interface File extends Closeable {
        /**
         * Looks at whatever has the path now. Empty if nothing has. Throws {@code Refused} if the owner may not read it,
         * or if it is not a regular file.
         */
        Optional<Piece> read(long offset, int maxBytes) throws IOException;
    }

    /** {@code bytes} is empty at the end of the file. */
    @SuppressWarnings("ArrayRecordComponent") // Pieces are passed on, and never compared.
    record Piece(long fileSize, Instant modified, byte[] bytes) {}
}
