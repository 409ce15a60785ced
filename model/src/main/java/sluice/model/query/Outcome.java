package sluice.model.query;

import java.time.Instant;
import java.util.Objects;
import sluice.model.array.IndexSet;
import sluice.model.job.ArrayPart;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Run;

/**
 * What became of the ended records that one {@link JobRef} matches.
 *
 * @param lastStart the latest of their starts; one that never started counts by its end
 * @param succeeded the array tasks among them that completed, and {@code failed} the others
 */
public record Outcome(boolean anyFailed, Instant lastStart, IndexSet succeeded, IndexSet failed) {
    public static final Outcome NOTHING = new Outcome(false, Instant.EPOCH, IndexSet.EMPTY, IndexSet.EMPTY);

    public static Outcome of(Job ended) {
        Ending ending = Objects.requireNonNull(ended.ending());
        Run run = ended.run();
        ArrayPart array = ended.array();
        IndexSet tasks = array == null ? IndexSet.EMPTY : array.indices();
        Instant start = run == null ? ending.at() : run.started();
        return ending.state() == JobState.COMPLETED
                ? new Outcome(false, start, tasks, IndexSet.EMPTY)
                : new Outcome(true, start, IndexSet.EMPTY, tasks);
    }

    public Outcome plus(Outcome other) {
        return new Outcome(
                anyFailed || other.anyFailed,
                lastStart.isAfter(other.lastStart) ? lastStart : other.lastStart,
                succeeded.union(other.succeeded),
                failed.union(other.failed));
    }
}
