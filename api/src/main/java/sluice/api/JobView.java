package sluice.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.job.Job;
import sluice.model.job.Reason;

/**
 * A job, with what the scheduler thinks of it.
 *
 * @param priority 0 if it is held
 * @param expectedStart of a waiting job, if anything is known
 */
public record JobView(
        Job job, Reason reason, long priority, @Nullable Instant expectedStart, List<String> plannedNodes) {}
