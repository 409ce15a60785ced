package sluice.model.query;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;

/**
 * Which attempts accounting lists. An empty list or set selects all.
 *
 * @param from leave out what ended before this
 * @param to leave out what was submitted after this
 * @param everyAttempt also the attempts that a requeue ended
 * @param ended if given, leave out what waits or runs; it does not go with {@code jobs}
 */
@RecordBuilder
public record HistoryFilter(
        List<JobRef> jobs,
        Set<Integer> uids,
        Set<String> names,
        @Nullable Instant from,
        @Nullable Instant to,
        boolean everyAttempt,
        boolean withSteps,
        @Nullable Ended ended)
        implements HistoryFilterBuilder.With {
    public static final HistoryFilter ALL =
            new HistoryFilter(List.of(), Set.of(), Set.of(), null, null, false, false, null);

    /** Attempts that ended in any of these states: the {@code last} so many to do so. */
    public record Ended(Set<JobState> states, int last) {
        public static final Ended ALL = new Ended(Set.of(), Integer.MAX_VALUE);
    }
}
