package sluice.messaging.libc;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;

/** Calls into other C libraries, through one signature of 64-bit words, for the reason that {@link Libc} gives. */
@SuppressWarnings("restricted")
public final class Native {
    private static final int WORDS = 9;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, Collections.nCopies(WORDS, JAVA_LONG).toArray(MemoryLayout[]::new)));

    private Native() {}

    /** For as long as the process lives. */
    public static SymbolLookup load(String library, String remedy) throws IOException {
        try {
            return SymbolLookup.libraryLookup(library, Arena.global());
        } catch (IllegalArgumentException missing) {
            throw new IOException("cannot load " + library + ": " + remedy, missing);
        }
    }

    /** The caller narrows the result, if the function returns an int. */
    public static long call(MemorySegment function, long... arguments) {
        long[] w = Arrays.copyOf(arguments, WORDS);
        return quick(function, w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8]);
    }

    /** A call that allocates nothing. */
    public static long quick(
            MemorySegment function, long a, long b, long c, long d, long e, long f, long g, long h, long i) {
        try {
            return (long) CALL.invokeExact(function, a, b, c, d, e, f, g, h, i);
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    public static String stringAt(long address) {
        return Libc.memoryAt(address, Integer.MAX_VALUE).getString(0);
    }
}
