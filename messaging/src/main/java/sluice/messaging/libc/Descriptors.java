package sluice.messaging.libc;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Passes an open file over a Unix socket, attached to one byte. */
public final class Descriptors {
    private static final int SCM_RIGHTS = 1;
    private static final int RECEIVE_CLOSE_ON_EXEC = 0x40000000;

    /** A cmsghdr and one descriptor. */
    private static final long CONTROL_BYTES = 20;

    private static final long DESCRIPTOR_AT = 16;

    private Descriptors() {}

    public static void send(Socket socket, int descriptor) throws SystemError {
        try (var arena = Arena.ofConfined()) {
            MemorySegment control = arena.allocate(JAVA_LONG, 3);
            control.set(JAVA_LONG, 0, CONTROL_BYTES);
            control.set(JAVA_INT, 8, Socket.SOL_SOCKET);
            control.set(JAVA_INT, 12, SCM_RIGHTS);
            control.set(JAVA_INT, DESCRIPTOR_AT, descriptor);
            Libc.SENDMSG.call(socket.fd(), header(arena, control), Socket.NO_SIGNAL);
        }
    }

    /** Throws with EAGAIN if nothing has come yet. */
    public static int receive(Socket socket) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment control = arena.allocate(JAVA_LONG, 3);
            Libc.RECVMSG.call(socket.fd(), header(arena, control), RECEIVE_CLOSE_ON_EXEC);
            if (control.get(JAVA_LONG, 0) != CONTROL_BYTES || control.get(JAVA_INT, 12) != SCM_RIGHTS) {
                throw new IOException("its memory did not arrive: it has ended, or too many files are open");
            }
            return control.get(JAVA_INT, DESCRIPTOR_AT);
        }
    }

    /** The address of a msghdr. */
    private static long header(Arena arena, MemorySegment control) {
        MemorySegment vector = arena.allocateFrom(JAVA_LONG, arena.allocate(1).address(), 1);
        return arena.allocateFrom(JAVA_LONG, 0, 0, vector.address(), 1, control.address(), CONTROL_BYTES, 0)
                .address();
    }
}
