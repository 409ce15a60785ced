package sluice.messaging.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import sluice.messaging.libc.Libc;

/**
 * Reads another process's memory, which Yama, seccomp or a namespace may forbid. Nothing here writes to it: a peer that was
 * stopped just before such a write could make it long after a cancel.
 */
final class PeerMemory {
    /** Bounds the time in one call. */
    private static final long MAX_READ = 1024 * 1024;

    private static final long VECTOR_BYTES = 16;

    private final int pid;
    private final MemorySegment vectors = Arena.ofAuto().allocate(JAVA_LONG, 4);
    private boolean hasWorked;
    private boolean forbidden;

    /** With 0, nothing is readable. */
    PeerMemory(int pid) {
        this.pid = pid;
        forbidden = pid == 0;
    }

    boolean isReadable() {
        return !forbidden;
    }

    long read(long address, MemorySegment buffer, long offset, long length) {
        Objects.checkFromIndexSize(offset, /* size= */ length, /* length= */ buffer.byteSize());
        vectors.setAtIndex(JAVA_LONG, 0, buffer.address() + offset);
        vectors.setAtIndex(JAVA_LONG, 1, Math.min(length, MAX_READ));
        vectors.setAtIndex(JAVA_LONG, 2, address);
        vectors.setAtIndex(JAVA_LONG, 3, Math.min(length, MAX_READ));
        long count =
                Libc.PROCESS_VM_READV.quick(pid, vectors.address(), 1, vectors.address() + VECTOR_BYTES, 1, buffer);
        // Once it has worked, a failure only means that the peer has cancelled, and freed its buffer.
        hasWorked |= count > 0;
        forbidden = !hasWorked;
        return Math.max(0, count);
    }
}
