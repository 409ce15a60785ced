package sluice.web.dashboard;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.LongStream;

/** A time that ends now, cut into slices. They lie on round times, so that a chart holds still as it is renewed. */
enum Period {
    HOUR(Duration.ofSeconds(30), 120),
    DAY(Duration.ofMinutes(10), 144),
    WEEK(Duration.ofHours(1), 168),
    MONTH(Duration.ofHours(6), 120);

    private final long sliceSeconds;
    private final int slices;

    Period(Duration slice, int slices) {
        sliceSeconds = slice.toSeconds();
        this.slices = slices;
    }

    /** Where each slice begins, and then now, in seconds since 1970. No slice is empty. */
    long[] edges(Instant now) {
        long end = now.getEpochSecond();
        long last = Math.floorDiv(end - 1, sliceSeconds) * sliceSeconds;
        return LongStream.rangeClosed(0, slices)
                .map(index -> Math.min(end, last + (index - slices + 1) * sliceSeconds))
                .toArray();
    }
}
