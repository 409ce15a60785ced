package sluice.pmi.pmix;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Collections;

/**
 * Calls to and from C, for functions that take only integers and pointers.
 *
 * <p>Linking a signature costs a JVM tens of milliseconds, so there is one for each direction, made of 64-bit words. Linux's
 * 64-bit calling conventions let either side ignore surplus words and read a narrower integer from a wider one.
 */
@SuppressWarnings("restricted") // This is what the host process is for.
final class Native {
    static final long NULL = 0;

    private static final int WORDS_DOWN = 6;
    private static final int WORDS_UP = 8;
    private static final Linker LINKER = Linker.nativeLinker();
    private static final MethodHandle CALL = LINKER.downcallHandle(ofWords(WORDS_DOWN));
    private static final MemorySegment ALL_MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    /** A function for C to call. Words beyond its own parameters are rubbish. An exception ends the process. */
    interface Callback {
        int call(long[] words);
    }

    private Native() {}

    /** Throws IllegalArgumentException if it cannot be loaded. */
    static SymbolLookup load(String library) {
        return SymbolLookup.libraryLookup(library, Arena.global());
    }

    static long libc(String function) {
        return LINKER.defaultLookup().findOrThrow(function).address();
    }

    static long call(long function, long... arguments) {
        long[] w = Arrays.copyOf(arguments, WORDS_DOWN);
        try {
            return (long) CALL.invokeExact(MemorySegment.ofAddress(function), w[0], w[1], w[2], w[3], w[4], w[5]);
        } catch (Throwable impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** The address of a C function, for as long as the process lives. */
    static long function(Callback callback) {
        FunctionDescriptor signature = ofWords(WORDS_UP);
        try {
            MethodType type = signature.toMethodType().insertParameterTypes(0, Callback.class);
            MethodHandle target = MethodHandles.lookup().findStatic(Native.class, "dispatch", type);
            return LINKER.upcallStub(target.bindTo(callback), signature, Arena.global())
                    .address();
        } catch (ReflectiveOperationException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    static long dispatch(Callback callback, long a, long b, long c, long d, long e, long f, long g, long h) {
        return callback.call(new long[] {a, b, c, d, e, f, g, h});
    }

    static int intAt(long address) {
        return ALL_MEMORY.get(ValueLayout.JAVA_INT, address);
    }

    static short shortAt(long address) {
        return ALL_MEMORY.get(ValueLayout.JAVA_SHORT, address);
    }

    static long wordAt(long address) {
        return ALL_MEMORY.get(ValueLayout.JAVA_LONG, address);
    }

    static String stringAt(long address) {
        return address == NULL ? "" : ALL_MEMORY.getString(address);
    }

    static byte[] bytesAt(long address, long count) {
        return ALL_MEMORY.asSlice(address, count).toArray(ValueLayout.JAVA_BYTE);
    }

    /** A copy for C to free; null if there are no bytes. */
    static long allocated(byte[] bytes) {
        if (bytes.length == 0) return NULL;
        long copy = call(libc("malloc"), bytes.length);
        if (copy == NULL) throw new OutOfMemoryError("malloc failed");
        MemorySegment.copy(bytes, 0, ALL_MEMORY, ValueLayout.JAVA_BYTE, copy, bytes.length);
        return copy;
    }

    private static FunctionDescriptor ofWords(int count) {
        return FunctionDescriptor.of(
                ValueLayout.JAVA_LONG,
                Collections.nCopies(count, ValueLayout.JAVA_LONG).toArray(new MemoryLayout[0]));
    }
}
