package sluice.wire.link;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import sluice.api.ClusterStopping;

/** Pauses that grow, with some chance in them, so that nodes that lost their link together do not return together. */
public final class Backoff {
    private final long firstNanos;
    private final long longestNanos;
    private long nextNanos;

    public Backoff(Duration first, Duration longest) {
        firstNanos = first.toNanos();
        longestNanos = longest.toNanos();
        nextNanos = firstNanos;
    }

    public void pause() {
        sleep(Duration.ofNanos(ThreadLocalRandom.current().nextLong(nextNanos / 2, nextNanos + 1)));
        nextNanos = Math.min(longestNanos, 2 * nextNanos);
    }

    public void reset() {
        nextNanos = firstNanos;
    }

    public static void sleep(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException stopping) {
            throw interrupted();
        }
    }

    /** Threads are interrupted only when the daemon stops. */
    public static ClusterStopping interrupted() {
        Thread.currentThread().interrupt();
        return new ClusterStopping();
    }
}
