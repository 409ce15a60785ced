package sluice.messaging.libc;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Locale;

/**
 * The C functions in use. Linking a signature costs tens of milliseconds, so all share two, made of 64-bit words: Linux's calling
 * conventions let a function ignore surplus words, and read a narrower integer from a wider one.
 */
@SuppressWarnings({"restricted", "ImmutableEnumChecker"})
public enum Libc {
    ACCEPT4,
    BIND,
    CLOSE,
    CONNECT,
    EPOLL_CREATE1,
    EPOLL_CTL,
    EPOLL_WAIT,
    EVENTFD,
    EVENTFD_READ,
    EVENTFD_WRITE,
    FCNTL,
    FREE,
    FTRUNCATE,
    GETSOCKNAME,
    GETSOCKOPT,
    IOCTL,
    LISTEN,
    LSEEK(true),
    MEMFD_CREATE,
    MMAP(true),
    MUNMAP,
    PROCESS_VM_READV(true),
    RECV(true),
    RECVMSG(true),
    SCHED_GETAFFINITY,
    SCHED_GETCPU,
    SCHED_SETAFFINITY,
    SEND(true),
    SENDMSG(true),
    SETENV,
    SETSOCKOPT,
    SIGACTION,
    SOCKET,
    STRERROR(true);

    private static final int WORDS = 6;
    private static final MethodHandle WITH_ERRNO = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));
    private static final MethodHandle PINNING = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS));

    private final MemorySegment function =
            Linker.nativeLinker().defaultLookup().findOrThrow(name().toLowerCase(Locale.ROOT));
    private final boolean returnsWord;

    Libc() {
        this(false);
    }

    Libc(boolean returnsWord) {
        this.returnsWord = returnsWord;
    }

    /** Throws if the function returns -1. */
    public long call(long... arguments) throws SystemError {
        long[] w = Arrays.copyOf(arguments, WORDS);
        long result;
        int errno;
        try (var arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            result = narrowed((long) WITH_ERRNO.invokeExact(function, state, w[0], w[1], w[2], w[3], w[4], w[5]));
            errno = state.get(JAVA_INT, 0);
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
        if (result == -1) throw new SystemError(name().toLowerCase(Locale.ROOT), errno);
        return result;
    }

    /**
     * A call that allocates nothing, and so cannot tell why it returned -1. A sixth argument is 0.
     *
     * @param pinned the memory that the words point into. Its arena cannot be closed during the call; if it already is, or is
     *     another thread's, this throws as any access would
     */
    public long quick(long a, long b, long c, long d, long e, MemorySegment pinned) {
        try {
            return narrowed((long) PINNING.invokeExact(function, a, b, c, d, e, 0L, pinned));
        } catch (RuntimeException | Error failure) {
            throw failure;
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** A call whose failure would change nothing for the caller. */
    public long quick(long a, long b) {
        return quick(a, b, 0, 0, 0, MemorySegment.NULL);
    }

    /** The memory at an address that C gave. */
    public static MemorySegment memoryAt(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    private long narrowed(long result) {
        return returnsWord ? result : (int) result;
    }
}
