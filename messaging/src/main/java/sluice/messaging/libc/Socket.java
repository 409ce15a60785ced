package sluice.messaging.libc;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Objects;

/** A stream socket that never blocks, and that children do not inherit. One thread uses it at a time. */
public final class Socket implements AutoCloseable {
    public static final int CLOSE_ON_EXEC = 0x80000;
    public static final int SOL_SOCKET = 1;
    public static final int NO_SIGNAL = 0x4000;

    private static final int FLAGS = CLOSE_ON_EXEC | 0x800;
    private static final int STREAM = 1;
    private static final int SO_ERROR = 4;
    private static final int SO_PEERCRED = 17;
    private static final int MORE = 0x8000;
    private static final int BACKLOG = 4096;
    private static final int MAX_NAME_BYTES = 128;

    /** Sets options on a new socket. */
    public interface Setup {
        void apply(Socket socket) throws SystemError;
    }

    private int fd;

    private Socket(long fd) {
        this.fd = (int) fd;
    }

    public static Socket listen(SocketName name, Setup setup) throws SystemError {
        return open(name, setup, true);
    }

    /** The connection is made, or has failed, when the socket becomes writable. */
    public static Socket connect(SocketName name, Setup setup) throws SystemError {
        return open(name, setup, false);
    }

    private static Socket open(SocketName name, Setup setup, boolean listen) throws SystemError {
        try (var arena = Arena.ofConfined()) {
            MemorySegment address = name.in(arena);
            var socket = new Socket(Libc.SOCKET.call(address.get(JAVA_SHORT, 0), STREAM | FLAGS));
            try {
                setup.apply(socket);
                (listen ? Libc.BIND : Libc.CONNECT).call(socket.fd, address.address(), address.byteSize());
                if (listen) Libc.LISTEN.call(socket.fd, BACKLOG);
            } catch (SystemError failure) {
                if (failure.errno() == SystemError.EINPROGRESS) return socket;
                socket.close();
                throw failure;
            }
            return socket;
        }
    }

    public int fd() {
        return fd;
    }

    public Socket accept() throws SystemError {
        return new Socket(Libc.ACCEPT4.call(fd, 0, 0, FLAGS));
    }

    public void checkConnected() throws SystemError {
        int errno = get(SO_ERROR);
        if (errno != 0) throw new SystemError("connect", errno);
    }

    /** The process at the other end of a Unix socket, or 0 if it is hidden in another namespace. */
    public int peerPid() throws SystemError {
        return get(SO_PEERCRED);
    }

    public int port() throws SystemError {
        try (var arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(MAX_NAME_BYTES, Long.BYTES);
            Libc.GETSOCKNAME.call(
                    fd,
                    name.address(),
                    arena.allocateFrom(JAVA_INT, MAX_NAME_BYTES).address());
            return Short.toUnsignedInt(name.get(JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN), 2));
        }
    }

    public void set(int level, int option, int value) throws SystemError {
        try (var arena = Arena.ofConfined()) {
            Libc.SETSOCKOPT.call(
                    fd, level, option, arena.allocateFrom(JAVA_INT, value).address(), Integer.BYTES);
        }
    }

    /**
     * Returns how many bytes were taken. A broken connection takes none, and shows when it is read.
     *
     * @param more whether the kernel should wait for the next send to fill its packet
     */
    public long send(MemorySegment source, long offset, long length, boolean more) {
        Objects.checkFromIndexSize(offset, /* size= */ length, /* length= */ source.byteSize());
        return Math.max(
                0, Libc.SEND.quick(fd, source.address() + offset, length, NO_SIGNAL | (more ? MORE : 0), 0, source));
    }

    /** Returns how many bytes came, or -1 at the end. Linux reports an error once, which reads as 0, and then the end. */
    public long receive(MemorySegment target, long offset, long length) {
        Objects.checkFromIndexSize(offset, /* size= */ length, /* length= */ target.byteSize());
        long count = Libc.RECV.quick(fd, target.address() + offset, length, 0, 0, target);
        return count == 0 ? -1 : Math.max(0, count);
    }

    @Override
    public void close() {
        if (fd >= 0) Libc.CLOSE.quick(fd, 0);
        fd = -1;
    }

    /** The first integer of an option. */
    private int get(int option) throws SystemError {
        try (var arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(JAVA_INT);
            MemorySegment size = arena.allocateFrom(JAVA_INT, Integer.BYTES);
            Libc.GETSOCKOPT.call(fd, SOL_SOCKET, option, value.address(), size.address());
            return value.get(JAVA_INT, 0);
        }
    }
}
