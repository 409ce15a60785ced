package sluice.messaging.link;

import java.lang.foreign.MemorySegment;
import sluice.messaging.pipe.Pipe;
import sluice.messaging.transport.Transport;

/** The small frames that wait for room in a pipe, in order. */
final class Notes {
    /** An offer causes at most two at its receiver and one at its sender, so only a peer that never reads can reach this. */
    private static final int MAX_NOTES = 8 * Transport.MAX_OPERATIONS;

    private static final int WORDS = 3;

    private long[] words = new long[4 * WORDS];
    private int start;
    private int end;

    void add(int kind, long first, long second) {
        if (end == words.length) {
            long[] target = start >= words.length / 2 ? words : new long[2 * words.length];
            System.arraycopy(words, start, target, 0, end - start);
            words = target;
            end -= start;
            start = 0;
        }
        words[end++] = kind;
        words[end++] = first;
        words[end++] = second;
    }

    boolean isEmpty() {
        return start == end;
    }

    boolean isOverfull() {
        return end - start > MAX_NOTES * WORDS;
    }

    boolean writeFirst(Pipe pipe) {
        if (!pipe.write((int) words[start], words[start + 1], words[start + 2], MemorySegment.NULL, 0, 0)) return false;
        start += WORDS;
        return true;
    }
}
