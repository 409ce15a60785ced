package sluice.messaging.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import sluice.messaging.pipe.Broken;
import sluice.messaging.pipe.Frame;
import sluice.messaging.pipe.Pipe;

/**
 * Frames from one process to another, in memory that both map. Each has its own object, and only writes or only reads.
 *
 * <p>A frame takes one cell of two cache lines, which holds a small payload too; a larger one goes in the bulk area. The cell's
 * first word is written last, and bears the frame's number, so the reader polls the very line that brings the message. The
 * reader's position has a line of its own, which the writer looks at only when the ring seems full.
 */
final class Ring {
    static final int MAX_PART = 32 * 1024;

    private static final int LINE = 64;
    private static final int CELL = 2 * LINE;
    private static final int CELLS = 256;
    private static final int BULK = 256 * 1024;

    private static final int CELLS_READ_AT = 0;
    private static final int BULK_READ_AT = 8;
    private static final int CELLS_AT = 4096;
    private static final int BULK_AT = CELLS_AT + CELLS * CELL;
    static final int BYTES = BULK_AT + BULK;

    private static final int FIRST_AT = 8;
    private static final int SECOND_AT = 16;
    private static final int INLINE_AT = 24;
    private static final int MAX_INLINE = CELL - INLINE_AT;

    private static final VarHandle WORD = JAVA_LONG.varHandle().withInvokeExactBehavior();

    private final MemorySegment memory;
    private long cells;
    private long bulk;

    // The writer's last sight of the reader's position.
    private long cellsRead;
    private long bulkRead;

    Ring(MemorySegment memory) {
        this.memory = memory;
    }

    boolean write(int kind, long first, long second, MemorySegment payload, long offset, int length) {
        long bulkEnd = bulkAfter(length);
        if (!hasRoom(bulkEnd)) {
            cellsRead = (long) WORD.getAcquire(memory, (long) CELLS_READ_AT);
            bulkRead = (long) WORD.getAcquire(memory, (long) BULK_READ_AT);
            if (!hasRoom(bulkEnd)) return false;
        }
        long cell = cell();
        MemorySegment.copy(payload, offset, memory, payloadAt(cell, bulkEnd, length), length);
        memory.set(JAVA_LONG, cell + FIRST_AT, first);
        memory.set(JAVA_LONG, cell + SECOND_AT, second);
        bulk = bulkEnd;
        WORD.setRelease(memory, cell, ++cells << 32 | (long) kind << 24 | length);
        if (kind == Frame.EAGER && length > MAX_INLINE) claimLinesFor(length);
        return true;
    }

    boolean hasFrame() {
        return isNext((long) WORD.getAcquire(memory, cell()));
    }

    /** Reads one frame, if there is one. */
    boolean read(Pipe.Reader reader) throws Broken {
        long cell = cell();
        long head = (long) WORD.getAcquire(memory, cell);
        if (!isNext(head)) return false;
        int kind = (int) (head >>> 24) & 0xff;
        int length = (int) head & 0xffffff;
        if (length > (kind == Frame.PART ? MAX_PART : Frame.MAX_EAGER)) throw Broken.violation("an overlong frame");
        long bulkEnd = bulkAfter(length);
        long payloadAt = payloadAt(cell, bulkEnd, length);
        long first = memory.get(JAVA_LONG, cell + FIRST_AT);
        if (kind == Frame.PART) reader.part(first, memory, payloadAt, length);
        else reader.frame(kind, first, memory.get(JAVA_LONG, cell + SECOND_AT), memory, payloadAt, length);
        bulk = bulkEnd;
        WORD.setRelease(memory, (long) BULK_READ_AT, bulk);
        WORD.setRelease(memory, (long) CELLS_READ_AT, ++cells);
        return true;
    }

    /**
     * Takes the lines that a payload like the last would fill out of the reader's cache, while the reader is busy with that last
     * one. Otherwise the next message would wait for them. Java has no prefetch, so this writes to them, if they are free.
     */
    private void claimLinesFor(int length) {
        long bulkEnd = bulkAfter(length);
        if (!hasRoom(bulkEnd)) return;
        long start = payloadAt(cell(), bulkEnd, length);
        for (int at = 0; at < length; at += LINE) memory.set(JAVA_LONG, start + at, 0);
    }

    private boolean isNext(long head) {
        return (int) (head >>> 32) == (int) (cells + 1);
    }

    private boolean hasRoom(long bulkEnd) {
        return cells - cellsRead < CELLS && bulkEnd - bulkRead <= BULK;
    }

    private long cell() {
        return CELLS_AT + (cells & (CELLS - 1)) * CELL;
    }

    /** A payload that would wrap around begins at the start instead. */
    private long bulkAfter(int length) {
        if (length <= MAX_INLINE) return bulk;
        long left = BULK - (bulk & (BULK - 1));
        return bulk + (length > left ? left : 0) + inLines(length);
    }

    private static long payloadAt(long cell, long bulkEnd, int length) {
        return length <= MAX_INLINE ? cell + INLINE_AT : BULK_AT + ((bulkEnd - inLines(length)) & (BULK - 1));
    }

    private static int inLines(int length) {
        return (length + LINE - 1) & -LINE;
    }
}
