package sluice.app.failover;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** What a leader knows of its lease, from the renewals that have succeeded. Any thread may ask. */
final class Tenure {
    private final Duration length;
    private final Runnable renewSoon;

    // Guarded by this.
    private long lastAskedNanos;
    private boolean over;

    /** The lease was taken by a request that was sent at {@code askedNanos}. */
    Tenure(long askedNanos, Duration length, Runnable renewSoon) {
        lastAskedNanos = askedNanos;
        this.length = length;
        this.renewSoon = renewSoon;
    }

    synchronized void renewed(long askedNanos) {
        lastAskedNanos = askedNanos;
        notifyAll();
    }

    synchronized void end() {
        over = true;
        notifyAll();
    }

    /** Wrong if this machine was suspended, which stops its clock, or if the database's clock has leapt ahead. */
    synchronized boolean seemsToHold() {
        return !over && System.nanoTime() - lastAskedNanos < length.toNanos();
    }

    /** Whether a renewal that is asked for from now on succeeds in time. That rests on no clock, and a crowd shares one. */
    synchronized boolean awaitRenewal() {
        long sinceNanos = System.nanoTime();
        renewSoon.run();
        try {
            while (!over && lastAskedNanos - sinceNanos <= 0) {
                long leftNanos = sinceNanos + length.toNanos() - System.nanoTime();
                if (leftNanos <= 0) return false;
                TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
            }
            return !over;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
