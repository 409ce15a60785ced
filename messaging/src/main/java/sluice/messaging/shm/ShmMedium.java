package sluice.messaging.shm;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Objects;
import sluice.messaging.Provider;
import sluice.messaging.libc.Descriptors;
import sluice.messaging.libc.Libc;
import sluice.messaging.libc.Socket;
import sluice.messaging.libc.SocketName;
import sluice.messaging.libc.SystemError;
import sluice.messaging.pipe.Medium;
import sluice.messaging.pipe.Pipe;
import sluice.messaging.transport.Routes;

/** Meets peers on an abstract Unix socket, and passes them a memfd. Neither has a name in any file system. */
public final class ShmMedium implements Medium {
    private static final int CLOSE_ON_EXEC_AND_SEALABLE = 3;
    private static final int ADD_SEALS = 1033;
    private static final int GET_SEALS = 1034;

    /** A file that could shrink would let one peer crash the other. */
    private static final int FIXED_SIZE = 7;

    private static final int SEEK_END = 2;
    private static final int READ_AND_WRITE = 3;
    private static final int SHARED = 1;

    private final boolean singleCopy;
    private final long node;
    private final Socket listener;

    public ShmMedium(long id, boolean singleCopy) throws IOException {
        this.singleCopy = singleCopy;
        node = thisNode();
        listener = Socket.listen(nameOf(id), _ -> {});
    }

    public long node() {
        return node;
    }

    @Override
    public Provider provider() {
        return Provider.SHM;
    }

    @Override
    public Socket listener() {
        return listener;
    }

    @Override
    public boolean reaches(Routes peer) {
        return Objects.equals(peer.node(), node);
    }

    @Override
    public Socket dial(Routes peer) throws SystemError {
        return Socket.connect(nameOf(peer.id()), _ -> {});
    }

    @Override
    public Pipe admit(Socket socket) throws IOException {
        int file;
        try (var arena = Arena.ofConfined()) {
            file = (int) Libc.MEMFD_CREATE.call(
                    arena.allocateFrom("sluice-messaging").address(), CLOSE_ON_EXEC_AND_SEALABLE);
        }
        try {
            Libc.FTRUNCATE.call(file, ShmPipe.BYTES);
            Libc.FCNTL.call(file, ADD_SEALS, FIXED_SIZE);
            Descriptors.send(socket, file);
            return pipe(file, false, socket);
        } finally {
            Libc.CLOSE.quick(file, 0);
        }
    }

    @Override
    public Pipe enter(Socket socket) throws IOException {
        int file = Descriptors.receive(socket);
        try {
            boolean fixed = (Libc.FCNTL.call(file, GET_SEALS) & FIXED_SIZE) == FIXED_SIZE;
            if (!fixed || Libc.LSEEK.call(file, 0, SEEK_END) != ShmPipe.BYTES) {
                throw new IOException("its memory is not a pair of rings");
            }
            return pipe(file, true, socket);
        } finally {
            Libc.CLOSE.quick(file, 0);
        }
    }

    private Pipe pipe(int file, boolean caller, Socket socket) throws SystemError {
        int pid = singleCopy ? socket.peerPid() : 0;
        long address = Libc.MMAP.call(0, ShmPipe.BYTES, READ_AND_WRITE, SHARED, file, 0);
        return ShmPipe.over(Libc.memoryAt(address, ShmPipe.BYTES), caller, socket, pid);
    }

    private static SocketName nameOf(long id) {
        return SocketName.ofAbstract("sluice-messaging-" + HexFormat.of().toHexDigits(id));
    }

    /** Abstract sockets belong to a network namespace of one running kernel. */
    public static long thisNode() throws IOException {
        String boot =
                Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).replace("-", "");
        long namespace = (Long) Files.getAttribute(Path.of("/proc/self/ns/net"), "unix:ino");
        return HexFormat.fromHexDigitsToLong(boot, 0, 16) ^ namespace;
    }
}
