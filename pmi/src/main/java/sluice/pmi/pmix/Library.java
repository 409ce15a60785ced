package sluice.pmi.pmix;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;

/** A loaded libpmix, with the constants and layouts that its versions 4 to 6 share. */
final class Library {
    static final int SUCCESS = 0;
    static final int NOT_FOUND = -46;
    static final int NOT_SUPPORTED = -47;

    /** The work is done, and no callback will follow. */
    static final int DONE = -157;

    /** As a rank: all of them. */
    static final int WILDCARD = -2;

    /** A pmix_proc_t is a namespace and a rank. */
    static final int PROC_BYTES = 260;

    private static final int RANK_OFFSET = 256;
    private static final int FIRST_VERSION = 4;

    static final long FREE = Native.libc("free");

    private final SymbolLookup symbols;

    Library(String name) {
        symbols = Native.load(name);
        String version = Native.stringAt(call("PMIx_Get_version"));
        int digit = 0;
        while (digit < version.length() && !Character.isDigit(version.charAt(digit))) digit++;
        if (version.startsWith(".", digit + 1) && version.charAt(digit) - '0' < FIRST_VERSION) {
            throw new IllegalArgumentException(name + " is " + version + ", and version 4 or later is needed");
        }
    }

    boolean has(String function) {
        return symbols.find(function).isPresent();
    }

    long call(String function, long... arguments) {
        return Native.call(symbols.findOrThrow(function).address(), arguments);
    }

    /** Calls a function that returns a status, and throws if that is an error. */
    void check(String function, long... arguments) {
        int status = (int) call(function, arguments);
        if (status == SUCCESS || status == DONE) return;
        throw new IllegalStateException(function + " failed: " + Native.stringAt(call("PMIx_Error_string", status)));
    }

    static long proc(Arena arena, String namespace, int rank) {
        MemorySegment proc = arena.allocate(PROC_BYTES, Integer.BYTES);
        proc.asSlice(0, RANK_OFFSET).setString(0, namespace);
        proc.set(ValueLayout.JAVA_INT, RANK_OFFSET, rank);
        return proc.address();
    }

    static String namespaceOf(long proc) {
        return Native.stringAt(proc);
    }

    static int rankOf(long proc) {
        return Native.intAt(proc + RANK_OFFSET);
    }
}
