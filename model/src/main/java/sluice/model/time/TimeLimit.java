package sluice.model.time;

import java.time.Duration;

/**
 * A limit. A cluster's are in whole minutes, as Slurm keeps them; only a replayed trace has finer ones. {@link #UNLIMITED}
 * is longer than any other.
 *
 * @param duration about four thousand years if unlimited, which is safe to add to an instant
 */
public record TimeLimit(Duration duration) implements Comparable<TimeLimit> {
    public static final TimeLimit UNLIMITED = new TimeLimit(Integer.MAX_VALUE);

    public TimeLimit {
        if (duration.isNegative()) throw new IllegalArgumentException("A time limit cannot be negative: " + duration);
    }

    public TimeLimit(int minutes) {
        this(Duration.ofMinutes(minutes));
    }

    /** Reads what {@link Durations#parse} does, rounding up to a minute. No time at all means no limit. */
    public static TimeLimit parse(String text) {
        Duration duration = Durations.parse(text);
        return duration.isZero() ? UNLIMITED : new TimeLimit((int) Math.ceilDiv(duration.toSeconds(), 60));
    }

    public boolean isUnlimited() {
        return minutes() == Integer.MAX_VALUE;
    }

    /** Rounded up. */
    public int minutes() {
        return Math.clamp(Math.ceilDiv(duration.toSeconds(), 60), 0, Integer.MAX_VALUE);
    }

    @Override
    public int compareTo(TimeLimit other) {
        return duration.compareTo(other.duration);
    }

    @Override
    public String toString() {
        return Durations.padded(this);
    }
}
