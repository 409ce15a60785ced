package sluice.model.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Where a job stands. Each phase has the fields that make sense in it, and no others. */
public sealed interface Phase {
    record Pending(Hold hold) implements Phase {}

    record Running(Run run) implements Phase {}

    /** {@code byScheduler}: it was preempted, or its time slice is over, and it goes on by itself. */
    record Suspended(Run run, Instant since, boolean byScheduler) implements Phase {}

    /**
     * Its steps were told to stop, and it holds its resources until they have.
     *
     * @param requeueAs how its next attempt will wait, if it is to have one
     */
    record Stopping(Run run, Ending ending, @Nullable Hold requeueAs) implements Phase {}

    /** {@code run} is null for a job that never started. */
    record Ended(@Nullable Run run, Ending ending) implements Phase {}
}
