package sluice.model.time;

import java.time.Duration;

/** A limit in whole minutes, as Slurm keeps it. {@link #UNLIMITED} is longer than any other. */
public record TimeLimit(int minutes) implements Comparable<TimeLimit> {
    public static final TimeLimit UNLIMITED = new TimeLimit(Integer.MAX_VALUE);

    public TimeLimit {
        if (minutes < 0) throw new IllegalArgumentException("A time limit cannot be negative: " + minutes);
    }

    /** Reads what {@link Durations#parse} does, rounding up to a minute. No time at all means no limit. */
    public static TimeLimit parse(String text) {
        Duration duration = Durations.parse(text);
        return duration.isZero() ? UNLIMITED : new TimeLimit((int) Math.ceilDiv(duration.toSeconds(), 60));
    }

    public boolean isUnlimited() {
        return minutes == Integer.MAX_VALUE;
    }

    /** About four thousand years if unlimited, which is safe to add to an instant. */
    public Duration duration() {
        return Duration.ofMinutes(minutes);
    }

    @Override
    public int compareTo(TimeLimit other) {
        return Integer.compare(minutes, other.minutes);
    }

    @Override
    public String toString() {
        return Durations.padded(this);
    }
}
