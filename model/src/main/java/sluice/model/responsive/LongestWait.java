package sluice.model.responsive;

import java.time.Duration;
import java.time.Instant;
import sluice.model.event.Entry;

/** The longest that a job has lately waited in a partition. It fades, so that one bad week is forgotten. */
public record LongestWait(String partition, long seconds, Instant noted) implements Entry {
    /** A longer wait counts as this, which bounds for how long a job can be overtaken on any cluster. */
    public static final Duration MAX_WAIT = Duration.ofDays(7);

    public static final Duration HALF_LIFE = Duration.ofDays(30);

    @Override
    public String key() {
        return partition;
    }

    public double secondsAt(Instant now) {
        double age = (double) Math.max(0, now.getEpochSecond() - noted.getEpochSecond());
        return (double) seconds * StrictMath.pow(0.5, age / (double) HALF_LIFE.toSeconds());
    }
}
