package sluice.web.dashboard;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.model.config.Access;
import sluice.model.job.JobState;
import sluice.model.query.HistoryFilter;
import sluice.model.user.User;

/** Finds the jobs that ended last. It reads ever more of them until enough pass the filter, and so usually few. */
final class LatestEnded {
    private static final Duration HORIZON = Duration.ofDays(7);
    private static final int MAX_SEARCHED = 100_000;
    private static final int WIDENING = 16;

    private LatestEnded() {}

    /** At most {@code wanted}, the latest first. No {@code states} means any. */
    static List<JobView> find(Cluster cluster, Instant now, JobFilter filter, Set<JobState> states, int wanted) {
        // Hidden jobs would otherwise use up the search, and make it look complete.
        Optional<User> owner = Hidden.from(cluster, Access.Private.JOBS)
                ? Optional.of(cluster.caller().user())
                : Optional.of(filter.user()).filter(name -> !name.isEmpty()).flatMap(cluster.users()::user);
        HistoryFilter recent = HistoryFilter.ALL
                .withFrom(now.minus(HORIZON))
                .withUids(owner.map(user -> Set.of(user.uid())).orElse(Set.of()));
        for (int searched = Math.min(wanted, MAX_SEARCHED); ; searched = Math.min(searched * WIDENING, MAX_SEARCHED)) {
            var found = new Foremost<>(wanted, JobOrder.LAST_ENDED);
            var read = new AtomicInteger();
            cluster.history(recent.withEnded(new HistoryFilter.Ended(states, searched)), record -> {
                read.incrementAndGet();
                if (filter.matches(record.view())) found.offer(record.view());
            });
            if (found.offered() >= wanted || read.get() < searched || searched == MAX_SEARCHED) return found.list();
        }
    }
}
