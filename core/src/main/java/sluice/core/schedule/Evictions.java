package sluice.core.schedule;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import sluice.core.state.Snapshot;
import sluice.model.job.Job;
import sluice.model.job.JobId;

/**
 * Slows down a job that evicts others and then does not start. That cannot always be foreseen: a victim's leaving moves
 * the reservations of the jobs ahead, which may then forbid the preemptor its room and still let the victim back in.
 */
final class Evictions {
    private static final int ROUNDS_WITHOUT_PAUSE = 3;
    private static final Duration FIRST_PAUSE = Duration.ofMinutes(1);
    private static final int MAX_DOUBLINGS = 8;

    private final Map<JobId, Rounds> byPreemptor = new HashMap<>();

    private record Rounds(int count, Instant last) {}

    /** When the job may evict again. */
    Instant nextRound(Job job) {
        Rounds rounds = byPreemptor.get(job.id());
        if (rounds == null || rounds.count() < ROUNDS_WITHOUT_PAUSE) return Instant.MIN;
        int doublings = Math.min(rounds.count() - ROUNDS_WITHOUT_PAUSE, MAX_DOUBLINGS);
        return rounds.last().plus(FIRST_PAUSE.multipliedBy(1L << doublings));
    }

    void countRound(Job job, Instant now) {
        byPreemptor.merge(job.id(), new Rounds(1, now), (earlier, _) -> new Rounds(earlier.count() + 1, now));
    }

    /** Of a folded array, the next task begins anew. */
    void started(Job job) {
        byPreemptor.remove(job.id());
    }

    void forgetEnded(Snapshot cluster) {
        byPreemptor.keySet().removeIf(id -> cluster.job(id) == null);
    }
}
