package sluice.model.query;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.model.job.JobRef;

/**
 * Which attempts accounting lists. An empty list or set selects all.
 *
 * @param from leave out what ended before this
 * @param to leave out what was submitted after this
 * @param everyAttempt also the attempts that a requeue ended
 * @param endedOnly leave out what waits or runs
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
        boolean endedOnly)
        implements HistoryFilterBuilder.With {
    public static final HistoryFilter ALL =
            new HistoryFilter(List.of(), Set.of(), Set.of(), null, null, false, false, false);
}
