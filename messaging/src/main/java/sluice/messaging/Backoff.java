package sluice.messaging;

import java.util.concurrent.locks.LockSupport;

/**
 * What a waiting thread does between polls: it spins, then yields, then sleeps for a share of the time that nothing has moved.
 * So a prompt reply is seen at once, and a peer that needs this processor gets it.
 */
final class Backoff {
    private static final long SPIN_NANOS = 20_000;
    private static final long YIELD_NANOS = 1_000_000;
    private static final long MAX_SLEEP_NANOS = 1_000_000;
    private static final int SLEEP_SHARE = 16;

    // Threads share these without the lock: a lost update only makes one pause longer or shorter.
    private boolean moved;
    private long movedAtNanos = System.nanoTime();

    void noteMovement() {
        moved = true;
    }

    /** False, at once, if the time is up. */
    @SuppressWarnings(
            "ThreadPriorityCheck") // A sleep takes 50 µs at least, and spinning starves a peer on this processor.
    boolean pause(long sinceNanos, long timeoutNanos) throws InterruptedException {
        if (Thread.interrupted()) throw new InterruptedException();
        long now = System.nanoTime();
        if (now - sinceNanos >= timeoutNanos) return false;
        if (moved) {
            moved = false;
            movedAtNanos = now;
        }
        long quiet = Math.min(now - sinceNanos, now - movedAtNanos);
        if (quiet < SPIN_NANOS) Thread.onSpinWait();
        else if (quiet < YIELD_NANOS) Thread.yield();
        else LockSupport.parkNanos(Math.min(quiet / SLEEP_SHARE, MAX_SLEEP_NANOS));
        return true;
    }
}
