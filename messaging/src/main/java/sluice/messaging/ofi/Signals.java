package sluice.messaging.ofi;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import sluice.messaging.libc.Libc;

/**
 * Puts the JVM's signal handlers back when it is closed. libfabric's shm provider replaces them, and so do the PSM libraries as
 * they load, after which a null check in compiled code ends the process, and SIGTERM skips the shutdown hooks.
 */
final class Signals implements AutoCloseable {
    /** INT, ILL, ABRT, BUS, FPE, SEGV and TERM. */
    private static final int[] TAKEN = {2, 4, 6, 7, 8, 11, 15};

    /** More than a struct sigaction. */
    private static final long ACTION_BYTES = 256;

    private final MemorySegment saved = Arena.ofAuto().allocate(TAKEN.length * ACTION_BYTES, Long.BYTES);

    Signals() {
        for (int i = 0; i < TAKEN.length; i++) Libc.SIGACTION.quick(TAKEN[i], 0, action(i), 0, 0, saved);
    }

    /** Better than undoing it, since other threads run meanwhile. */
    static void askPsmToLeaveThem() throws IOException {
        try (var arena = Arena.ofConfined()) {
            for (String variable : List.of("IPATH_NO_BACKTRACE", "HFI_NO_BACKTRACE")) {
                Libc.SETENV.call(
                        arena.allocateFrom(variable).address(),
                        arena.allocateFrom("1").address(),
                        0);
            }
        }
    }

    @Override
    public void close() {
        for (int i = 0; i < TAKEN.length; i++) Libc.SIGACTION.quick(TAKEN[i], action(i), 0, 0, 0, saved);
    }

    private long action(int index) {
        return saved.address() + index * ACTION_BYTES;
    }
}
