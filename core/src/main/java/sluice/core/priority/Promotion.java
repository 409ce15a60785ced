package sluice.core.priority;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import sluice.core.state.Snapshot;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.job.Standing;

/** {@code scontrol top}: a job takes the place of its owner's first, and so passes no job that that one had not passed. */
public final class Promotion {
    private static final int LOWEST_NICE = -2_147_483_645;

    private Promotion() {}

    /**
     * A user's job passes only their jobs of the same account, QOS and partitions, and gets no lower a nice value than one
     * of those has.
     */
    public static JobSpec toTop(Job job, boolean byAdministrator, Snapshot cluster, Instant now) {
        List<Job> rivals = cluster.jobs().stream()
                .filter(other -> other.run() == null
                        && other.owner().uid() == job.owner().uid())
                .filter(other -> byAdministrator || isLike(job.spec(), other.spec()))
                .toList();
        Standing.Place place = Ranks.place(job, cluster.config());
        for (Job rival : rivals) {
            Standing.Place theirs = Ranks.place(rival, cluster.config());
            place = new Standing.Place(
                    Math.min(place.turn(), theirs.turn()),
                    theirs.since().isBefore(place.since()) ? theirs.since() : place.since());
        }
        place = new Standing.Place(place.turn() - 1, place.since().minus(1, ChronoUnit.MICROS));
        JobSpec moved =
                job.spec().withStanding(job.spec().standing().withPlace(place).withPriority(0));
        Ranks ranks = Ranks.of(cluster, now);
        long lead =
                rivals.stream().mapToLong(ranks::priority).max().orElseThrow() - ranks.priority(job.withSpec(moved));
        int lowest = byAdministrator
                ? LOWEST_NICE
                : rivals.stream().mapToInt(other -> other.spec().nice()).min().orElseThrow();
        return lead <= 0 ? moved : moved.withNice((int) Math.max(lowest, moved.nice() - lead));
    }

    private static boolean isLike(JobSpec one, JobSpec other) {
        return one.partitions().equals(other.partitions())
                && Objects.equals(one.labels().account(), other.labels().account())
                && Objects.equals(one.labels().qos(), other.labels().qos());
    }
}
