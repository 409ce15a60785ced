package sluice.core.power;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** Holds something to so many a minute. */
final class Rate {
    private static final Duration WINDOW = Duration.ofMinutes(1);

    /** No longer than the highest rate that was in force. */
    private final Deque<Instant> recent = new ArrayDeque<>();

    /** Counts one more if there is room for it. A rate of 0 is no limit. */
    boolean take(int perMinute, Instant now) {
        while (!recent.isEmpty() && !recent.getFirst().plus(WINDOW).isAfter(now)) recent.removeFirst();
        if (perMinute == 0) return true;
        return recent.size() < perMinute && recent.add(now);
    }

    /** When there is next more room, after {@link #take} found none. */
    Instant eases() {
        return recent.getFirst().plus(WINDOW);
    }
}
