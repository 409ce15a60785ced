package sluice.model.query;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;

/**
 * One page of the latest attempts, live or ended, in the order of their ids. Ids never change, so pages neither skip nor
 * repeat a record, whatever happens between them.
 *
 * @param filter its {@code everyAttempt} and {@code withSteps} play no part
 * @param states empty for all, as is {@code partitions}
 * @param ended null for both kinds
 * @param after the last id of the page before
 */
public record JobQuery(
        HistoryFilter filter,
        Set<JobState> states,
        Set<String> partitions,
        @Nullable Boolean ended,
        boolean newestFirst,
        @Nullable JobId after,
        int limit) {
    private static final Set<JobState> LIVE =
            Set.of(JobState.PENDING, JobState.CONFIGURING, JobState.RUNNING, JobState.SUSPENDED, JobState.COMPLETING);

    /** Whether no job that has ended can match. */
    public boolean isOfLiveJobs() {
        return Boolean.FALSE.equals(ended) || (!states.isEmpty() && LIVE.containsAll(states));
    }

    public JobQuery onlyOf(int uid) {
        return new JobQuery(filter.withUids(Set.of(uid)), states, partitions, ended, newestFirst, after, limit);
    }

    public boolean matches(Job job) {
        List<JobRef> refs = filter.jobs();
        return (after == null || Integer.signum(job.id().compareTo(after)) == (newestFirst ? -1 : 1))
                && (ended == null || ended == job.hasEnded())
                && allows(states, job.state())
                && allows(filter.uids(), job.owner().uid())
                && allows(filter.names(), job.spec().name())
                && isInPartitions(job)
                && isInPeriod(job)
                && (refs.isEmpty() || refs.stream().anyMatch(ref -> ref.matches(job)));
    }

    private boolean isInPartitions(Job job) {
        if (partitions.isEmpty()) return true;
        return job.run() == null
                ? !Collections.disjoint(partitions, job.spec().partitions())
                : partitions.contains(job.partition());
    }

    private boolean isInPeriod(Job job) {
        Instant from = filter.from();
        Instant to = filter.to();
        Ending ending = job.hasEnded() ? job.ending() : null;
        return (from == null || ending == null || !ending.at().isBefore(from))
                && (to == null || !job.submitted().isAfter(to));
    }

    private static <T> boolean allows(Set<T> wanted, T value) {
        return wanted.isEmpty() || wanted.contains(value);
    }
}
