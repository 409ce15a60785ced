package sluice.messaging.launcher;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Map;
import sluice.messaging.libc.Libc;
import sluice.messaging.libc.Native;

/** A client of PMIx, which is all that Open MPI's mpiexec serves, through the system's libpmix. */
final class Pmix implements Launcher {
    // pmix_proc_t
    private static final int PROC_BYTES = 260;
    private static final int RANK_AT = 256;
    private static final int ALL_RANKS = -2;

    // pmix_value_t, which begins with its type
    private static final int VALUE_BYTES = 32;
    private static final int DATA_AT = 8;
    private static final short BOOL = 1;
    private static final short STRING = 3;
    private static final short UINT32 = 14;

    // pmix_info_t, which begins with its key
    private static final int VALUE_AT = 520;

    private static final int GLOBAL_SCOPE = 3;

    private final SymbolLookup library;
    private final MemorySegment self = Arena.ofAuto().allocate(PROC_BYTES, Long.BYTES);
    private final int size;

    private Pmix(SymbolLookup library) throws IOException {
        this.library = library;
        call("PMIx_Init", self.address());
        MemorySegment value = value(ALL_RANKS, "pmix.job.size", UINT32);
        size = value.get(JAVA_INT, DATA_AT);
        Libc.FREE.quick(value.address(), 0);
    }

    static Launcher connect(Map<String, String> environment) throws IOException {
        return new Pmix(Native.load(
                environment.getOrDefault("SLUICE_LIBPMIX", "libpmix.so.2"),
                "this launcher speaks only PMIx, so install libpmix2, name the library in SLUICE_LIBPMIX,"
                        + " or use srun --mpi=pmi2 or MPICH's mpiexec"));
    }

    @Override
    public int rank() {
        return self.get(JAVA_INT, RANK_AT);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void put(String key, String text) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(VALUE_BYTES, Long.BYTES);
            value.set(JAVA_SHORT, 0, STRING);
            value.set(JAVA_LONG, DATA_AT, arena.allocateFrom(text).address());
            call("PMIx_Put", GLOBAL_SCOPE, arena.allocateFrom(key).address(), value.address());
            call("PMIx_Commit");
        }
    }

    @Override
    public void fence() throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment info = arena.allocate(VALUE_AT + VALUE_BYTES, Long.BYTES);
            info.setString(0, "pmix.collect");
            info.set(JAVA_SHORT, VALUE_AT, BOOL);
            info.set(JAVA_BYTE, VALUE_AT + DATA_AT, (byte) 1);
            call("PMIx_Fence", 0, 0, info.address(), 1);
        }
    }

    @Override
    public String get(int rank, String key) throws IOException {
        MemorySegment value = value(rank, key, STRING);
        long characters = value.get(JAVA_LONG, DATA_AT);
        String text = Native.stringAt(characters);
        Libc.FREE.quick(characters, 0);
        Libc.FREE.quick(value.address(), 0);
        return text;
    }

    @Override
    public void close() throws IOException {
        call("PMIx_Finalize");
    }

    /** The caller frees it. */
    private MemorySegment value(int rank, String key, short type) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment owner = arena.allocate(PROC_BYTES, Long.BYTES).copyFrom(self);
            owner.set(JAVA_INT, RANK_AT, rank);
            MemorySegment result = arena.allocate(JAVA_LONG);
            call("PMIx_Get", owner.address(), arena.allocateFrom(key).address(), 0, 0, result.address());
            MemorySegment value = Libc.memoryAt(result.get(JAVA_LONG, 0), VALUE_BYTES);
            if (value.get(JAVA_SHORT, 0) != type) throw new IOException("PMIx gave " + key + " with the wrong type");
            return value;
        }
    }

    private void call(String function, long... arguments) throws IOException {
        int status = (int) Native.call(library.findOrThrow(function), arguments);
        if (status == 0) return;
        throw new IOException(function + " failed: "
                + Native.stringAt(Native.call(library.findOrThrow("PMIx_Error_string"), status)));
    }
}
