package sluice.store;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import sluice.model.blob.BlobId;
import sluice.model.feed.Bulletin;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.query.HistoryFilter;
import sluice.model.query.JobQuery;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.text.Bytes;

/** The readers' side of a store: all that is committed. Any thread may use it, and none waits for the writer. */
public interface History {
    /** Hands over each attempt with its steps, in the order of ids with an array's tasks in their own. */
    void read(HistoryFilter filter, BiConsumer<Job, List<Step>> reader);

    /** The first records that the query matches, in its order. */
    List<Job> page(JobQuery query);

    /** The records whose latest attempt ended at or after this time. */
    List<Job> endedSince(Instant since);

    /** The latest attempt of exactly this record. */
    Optional<Job> job(JobId id);

    Optional<Step> step(StepKey key);

    Bytes content(BlobId id);

    /** Some of the bulletins that follow this change, in order. The first holds the next change, if that is still kept. */
    List<Bulletin> bulletinsAfter(long number);

    /**
     * Hands over the records that ended before this time, as did the rest of their array or heterogeneous job: some at a
     * time, in the order in which to delete them, for as long as {@code taker} returns true.
     */
    void expired(Instant endedBefore, Predicate<List<JobId>> taker);
}
