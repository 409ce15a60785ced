package sluice.core.plan;

import java.time.Duration;
import java.time.Instant;
import sluice.model.resource.Allocation;
import sluice.model.time.TimeLimit;

/** A time, a place and a limit for a job. It is expected to be gone at {@code end}. */
public record Slot(Instant start, Instant end, Allocation allocation, TimeLimit limit) {
    /** The same place and length, from another moment. */
    public Slot from(Instant moment) {
        return new Slot(moment, moment.plus(Duration.between(start, end)), allocation, limit);
    }
}
