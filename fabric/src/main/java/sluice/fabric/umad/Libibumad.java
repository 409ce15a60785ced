package sluice.fabric.umad;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/**
 * The loaded library. Linking a signature costs a JVM tens of milliseconds, so all functions are called through one, made of 64-bit
 * words: Linux's calling conventions let a function ignore surplus words and read an int from a wider one.
 */
@SuppressWarnings("restricted") // The fabric's verbs have a process of their own for this.
final class Libibumad {
    static final String NAME = "libibumad.so.3";
    static final long NULL = 0;

    private static final ValueLayout WORD = ValueLayout.JAVA_LONG;
    private static final MethodHandle CALL =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(WORD, WORD, WORD, WORD, WORD, WORD, WORD));
    private static final int WORDS = 6;

    private final SymbolLookup symbols;

    Libibumad(String name) {
        try {
            symbols = SymbolLookup.libraryLookup(name, Arena.global());
        } catch (IllegalArgumentException _) {
            throw new Refused(
                    Code.UNSUPPORTED,
                    "The library " + name + " cannot be loaded.",
                    "Install it: the package is libibumad3 on Debian and Ubuntu, and libibumad on Red Hat.");
        }
    }

    MemorySegment function(String name) {
        return symbols.findOrThrow(name);
    }

    /** A function of libc as C programs would find it. The JDK's own lookup passes over a preloaded library, such as the simulator's. */
    MemorySegment libc(String name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment dlsym = Linker.nativeLinker().defaultLookup().findOrThrow("dlsym");
            return MemorySegment.ofAddress(
                    callForWord(dlsym, NULL, arena.allocateFrom(name).address()));
        }
    }

    /** Most functions return a negative errno if they fail. */
    int call(String function, long... arguments) {
        return call(function(function), arguments);
    }

    static int call(MemorySegment function, long... arguments) {
        return (int) callForWord(function, arguments);
    }

    private static long callForWord(MemorySegment function, long... arguments) {
        long[] w = Arrays.copyOf(arguments, WORDS);
        try {
            return (long) CALL.invokeExact(function, w[0], w[1], w[2], w[3], w[4], w[5]);
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
