package sluice.messaging.measure;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import sluice.messaging.libc.Libc;

/**
 * Keeps two threads of one machine on different processors. If the others are busy, the kernel leaves a pair that has come to share
 * one as it is, and a ping-pong would then time context switches. Where the system refuses, nothing changes.
 */
public final class Processors {
    private static final int MAX_PROCESSORS = 8192;

    private Processors() {}

    /** Keeps this thread, and whatever it starts from now on, where it runs. Returns that processor, or -1. */
    public static int stay() {
        int here = (int) Libc.SCHED_GETCPU.quick(0, 0);
        confine(here, true);
        return here;
    }

    /** Keeps this thread off the processor, if it has another. */
    public static void avoid(int processor) {
        confine(processor, false);
    }

    private static void confine(int processor, boolean onIt) {
        if (processor < 0 || processor >= MAX_PROCESSORS) return;
        MemorySegment mask = Arena.ofAuto().allocate(JAVA_LONG, MAX_PROCESSORS / Long.SIZE);
        if (!onIt) Libc.SCHED_GETAFFINITY.quick(0, mask.byteSize(), mask.address(), 0, 0, mask);
        int word = processor / Long.SIZE;
        long bit = 1L << (processor % Long.SIZE);
        mask.setAtIndex(JAVA_LONG, word, onIt ? bit : mask.getAtIndex(JAVA_LONG, word) & ~bit);
        Libc.SCHED_SETAFFINITY.quick(0, mask.byteSize(), mask.address(), 0, 0, mask);
    }
}
