package sluice.messaging.libc;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Tells which of many descriptors are ready. One thread uses it at a time. */
public final class Epoll implements AutoCloseable {
    public static final int READABLE = 1;
    public static final int WRITABLE = 4;

    /** Reports when more has come, not for as long as something is there. */
    public static final int ON_CHANGE = 1 << 31;

    private static final int MAX_EVENTS = 64;
    private static final int ADD = 1;
    private static final int DELETE = 2;
    private static final int MODIFY = 3;

    /** The structure is packed on x86-64 alone. */
    private static final long DATA_AT = "amd64".equals(System.getProperty("os.arch")) ? 4 : 8;

    private static final long EVENT_BYTES = DATA_AT + Long.BYTES;

    private final int fd;
    private final MemorySegment events = Arena.ofAuto().allocate(MAX_EVENTS * EVENT_BYTES, Long.BYTES);

    public Epoll() throws SystemError {
        fd = (int) Libc.EPOLL_CREATE1.call(Socket.CLOSE_ON_EXEC);
    }

    public void add(int watched, int interest) throws SystemError {
        control(ADD, watched, interest);
    }

    public void change(int watched, int interest) throws SystemError {
        control(MODIFY, watched, interest);
    }

    /** Does nothing if it is not watched. */
    public void remove(int watched) {
        Libc.EPOLL_CTL.quick(fd, DELETE, watched, 0, 0, MemorySegment.NULL);
    }

    /** Returns how many are ready. A timeout of -1 is for ever. */
    public int await(int timeoutMillis) {
        return (int) Math.max(0, Libc.EPOLL_WAIT.quick(fd, events.address(), MAX_EVENTS, timeoutMillis, 0, events));
    }

    /** One of the descriptors that the last wait found. */
    public int ready(int index) {
        return (int) events.get(JAVA_LONG_UNALIGNED, index * EVENT_BYTES + DATA_AT);
    }

    @Override
    public void close() {
        Libc.CLOSE.quick(fd, 0);
    }

    private void control(int action, int watched, int interest) throws SystemError {
        try (var arena = Arena.ofConfined()) {
            MemorySegment event = arena.allocate(EVENT_BYTES, Long.BYTES);
            event.set(JAVA_INT, 0, interest);
            event.set(JAVA_LONG_UNALIGNED, DATA_AT, watched);
            Libc.EPOLL_CTL.call(fd, action, watched, event.address());
        }
    }
}
