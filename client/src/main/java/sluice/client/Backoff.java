package sluice.client;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Pauses that grow to a second, and differ, so that clients do not all come back at once. One thread owns it. */
final class Backoff {
    private static final long FIRST_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(1);

    private long nanos = FIRST_NANOS;

    void pause() throws InterruptedException {
        pause(LONGEST_NANOS);
    }

    void pause(long atMostNanos) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(
                Math.min(atMostNanos, ThreadLocalRandom.current().nextLong(nanos / 2, nanos)));
        nanos = Math.min(2 * nanos, LONGEST_NANOS);
    }

    void reset() {
        nanos = FIRST_NANOS;
    }
}
