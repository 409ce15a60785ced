package sluice.fabric.mad;

import java.time.Duration;

/**
 * How hard a channel presses the fabric.
 *
 * @param window the most requests that may await an answer at once
 * @param timeout how long one attempt is given
 * @param maxTimeouts a request fails after so many attempts have run out of time
 * @param maxAttempts or after so many in all. A loss that is reported at once costs no time, so many more of those are borne
 */
public record Pacing(int window, Duration timeout, int maxTimeouts, int maxAttempts) {
    /** The simulator's library deadlocks at a few hundred. */
    public static final int MAX_WINDOW = 128;

    public static final Pacing DEFAULT = new Pacing(MAX_WINDOW, Duration.ofMillis(250), 8, 250);

    public Pacing {
        if (window < 1 || window > MAX_WINDOW || maxAttempts > Transactions.MAX_ATTEMPTS) {
            throw new IllegalArgumentException("a window of " + window + " with " + maxAttempts + " attempts");
        }
    }

    public Pacing withWindow(int window) {
        return new Pacing(window, timeout, maxTimeouts, maxAttempts);
    }
}
