package sluice.store;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import sluice.model.command.Reply;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.feed.Bulletin;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.query.Outcome;

/**
 * The writer's side of a store. One thread uses it. Writes gather in a transaction, which its own reads see and nobody
 * else's do until {@link #commit}. Every method may throw {@link StoreException}.
 */
public interface Journal {
    /** Drops whatever is not committed, and returns the live state. */
    SavedState load();

    void write(List<Event> events);

    /** The number of the feed's latest change; 0 if there has been none. */
    long lastChange();

    /** Adds to the feed, of which only the latest changes are kept. */
    void announce(Bulletin bulletin);

    /** Keeps a reply for a retry of its request to find, for a week. */
    void remember(String requestId, Reply reply, Instant now);

    /** Returns once the transaction is on disk. If it throws, the transaction may or may not be. */
    void commit();

    /** Says so if the disk is full. What room the store still has is then for the jobs that it holds. */
    default Optional<String> shortage() {
        return Optional.empty();
    }

    Optional<Reply> replyTo(String requestId);

    /** The records that it matches and whose latest attempt has ended. */
    List<Job> ended(JobRef ref);

    /** What became of those same records. */
    Outcome outcome(JobRef ref);

    /**
     * Deletes a few of the records that {@link History#expired} gave, and returns how many, from the first, are dealt with.
     * Their ids are never given again. A journal that has no history to search has nothing to delete.
     */
    default int purge(List<JobId> ids, Instant endedBefore) {
        return ids.size();
    }
}
