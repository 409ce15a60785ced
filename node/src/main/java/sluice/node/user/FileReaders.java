package sluice.node.user;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import sluice.api.OwnersFiles;
import sluice.api.Users;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;
import sluice.model.user.User;

/**
 * Has each file read by a process of its owner's: native/supervisor/reader.h has the protocol. The owner can stop that
 * process or take it over, and a file server can hang it, so its answers are bounded in size and time.
 */
public final class FileReaders implements OwnersFiles {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int MAX_CAUSE_BYTES = 256;
    private static final int READ = 0;
    private static final int MISSING = 1;
    private static final int FORBIDDEN = 2;

    /** A virtual thread that waits on a pipe would keep its carrier. */
    private final ExecutorService waiters = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("file-reader").daemon().factory());

    private final Owners owners;
    private final Path supervisor;

    public FileReaders(Users users, Path supervisor) {
        owners = new Owners(users, supervisor);
        this.supervisor = supervisor;
    }

    @Override
    public File open(User owner, String path) {
        try {
            return new Reader(
                    owners.process(owners.of(owner, "this machine"), List.of(supervisor.toString(), "--read"))
                            .redirectError(ProcessBuilder.Redirect.DISCARD)
                            .start(),
                    path);
        } catch (IOException failure) {
            throw unreadable(Code.DISABLED, path, String.valueOf(failure.getMessage()));
        }
    }

    private static Refused unreadable(Code code, String path, String why) {
        return new Refused(
                code, "The job's owner cannot read " + path + ": " + why + (why.endsWith(".") ? "" : "."), "");
    }

    private final class Reader implements File {
        private final Process process;
        private final String path;

        Reader(Process process, String path) {
            this.process = process;
            this.path = path;
        }

        @Override
        public Optional<Piece> read(long offset, int maxBytes) throws IOException {
            try {
                return waiters.submit(() -> ask(offset, maxBytes)).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            } catch (ExecutionException failure) {
                if (failure.getCause() instanceof Refused refused) throw refused;
                throw unreadable(Code.UNREACHABLE, path, "The process that read it has ended");
            } catch (TimeoutException _) {
                throw unreadable(Code.UNREACHABLE, path, "There was no answer in " + PATIENCE.toSeconds() + " s");
            } catch (InterruptedException _) {
                throw new InterruptedIOException(path);
            }
        }

        @Override
        public void close() {
            process.toHandle().destroyForcibly(); // The streams close as it is reaped; closing them here could block.
        }

        private Optional<Piece> ask(long offset, int maxBytes) throws IOException {
            byte[] name = Text.encode(path);
            var out = new DataOutputStream(process.getOutputStream());
            out.writeInt(Integer.BYTES + name.length + Long.BYTES + Integer.BYTES);
            out.writeInt(name.length);
            out.write(name);
            out.writeLong(offset);
            out.writeInt(maxBytes);
            out.flush();

            var in = new DataInputStream(process.getInputStream());
            int outcome = in.readUnsignedByte();
            long size = in.readLong();
            Instant modified = Instant.ofEpochMilli(in.readLong());
            int length = in.readInt();
            if (size < 0 || length < 0 || length > (outcome == READ ? maxBytes : MAX_CAUSE_BYTES))
                throw new IOException("a malformed answer");
            var bytes = new byte[length];
            in.readFully(bytes);
            if (outcome == READ) return Optional.of(new Piece(size, modified, bytes));
            if (outcome == MISSING) return Optional.empty();
            throw unreadable(outcome == FORBIDDEN ? Code.ACCESS_DENIED : Code.DISABLED, path, Text.decode(bytes));
        }
    }
}
