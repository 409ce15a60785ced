package sluice.model.query;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.job.JobId;

/**
 * What the scheduler can tell of one waiting job. It names other jobs by id alone.
 *
 * @param limit the sentence of the limit that holds it
 * @param start when it is planned to start, on {@code nodes}; null if that depends on a job without a time limit
 * @param inTheWay the running and waiting jobs that have those nodes, or its licences, before it
 * @param reservations those that close some of its nodes to it before then
 * @param alternatives smaller requests, each of which would start now
 */
public record Diagnosis(
        Shortage shortage,
        @Nullable String limit,
        @Nullable Instant start,
        List<String> nodes,
        List<JobId> inTheWay,
        List<String> reservations,
        List<Alternative> alternatives) {
    /** Changes to a request: as options of sbatch, and as settings of {@code scontrol update} where it has them all. */
    public record Alternative(List<String> options, List<String> settings) {}
}
