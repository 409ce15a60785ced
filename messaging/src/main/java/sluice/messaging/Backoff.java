package sluice.messaging;

import java.util.concurrent.locks.LockSupport;

/**
 * What a waiting thread does between polls: it spins, then yields, then sleeps for a share of the time that nothing has moved.
 * It spins for longer while that is enough, and hardly at all while its yields show that others, perhaps the very peer, want
 * this processor.
 */
final class Backoff {
    private static final long MIN_SPIN_NANOS = 2_000;
    private static final long MAX_SPIN_NANOS = 500_000;
    private static final long YIELD_UNTIL_NANOS = 2_000_000;
    private static final long MAX_SLEEP_NANOS = 1_000_000;
    private static final int SLEEP_SHARE = 16;

    /** A yield that takes longer has let another thread run. */
    private static final long IDLE_YIELD_NANOS = 3_000;

    // Threads share these without the lock: a lost update only makes one pause longer or shorter.
    private boolean moved;
    private boolean gaveWay;
    private long movedAtNanos = System.nanoTime();
    private long spinNanos = MIN_SPIN_NANOS;

    void noteMovement() {
        moved = true;
    }

    /** False, at once, if the time is up. */
    boolean pause(long sinceNanos, long timeoutNanos) throws InterruptedException {
        if (Thread.interrupted()) throw new InterruptedException();
        long now = System.nanoTime();
        if (now - sinceNanos >= timeoutNanos) return false;
        if (moved) {
            spinNanos = Math.clamp(gaveWay ? spinNanos / 4 : spinNanos + spinNanos / 4, MIN_SPIN_NANOS, MAX_SPIN_NANOS);
            moved = false;
            gaveWay = false;
            movedAtNanos = now;
        }
        long quiet = Math.min(now - sinceNanos, now - movedAtNanos);
        if (quiet < spinNanos) Thread.onSpinWait();
        else giveWay(now, quiet);
        return true;
    }

    @SuppressWarnings(
            "ThreadPriorityCheck") // A sleep takes 50 µs at least, and spinning starves a peer on this processor.
    private void giveWay(long nowNanos, long quietNanos) {
        if (quietNanos < YIELD_UNTIL_NANOS) Thread.yield();
        else LockSupport.parkNanos(Math.min(quietNanos / SLEEP_SHARE, MAX_SLEEP_NANOS));
        gaveWay |= System.nanoTime() - nowNanos > IDLE_YIELD_NANOS;
    }
}
