package sluice.web.dashboard;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.model.query.HistoryFilter;

/** Finds the jobs that ended last. It looks ever further back, so that a busy cluster reads little of its history. */
final class LatestEnded {
    static final Duration HORIZON = Duration.ofDays(7);

    private static final Duration FIRST_LOOK = Duration.ofSeconds(1);
    private static final int WIDENING = 4;

    private LatestEnded() {}

    /** At most {@code wanted}, the latest first. */
    static List<JobView> find(Cluster cluster, Instant now, JobFilter filter, Stage stage, int wanted) {
        HistoryFilter ended = HistoryFilter.ALL.withEndedOnly(true);
        if (!filter.user().isEmpty())
            ended = ended.withUids(cluster.users()
                    .user(filter.user())
                    .map(user -> Set.of(user.uid()))
                    .orElse(Set.of()));
        for (Duration back = FIRST_LOOK; ; back = back.multipliedBy(WIDENING)) {
            boolean furthest = back.compareTo(HORIZON) >= 0;
            var found = new Foremost<>(wanted, JobOrder.LAST_ENDED);
            cluster.history(ended.withFrom(now.minus(furthest ? HORIZON : back)), record -> {
                if (stage.has(record.view()) && filter.matches(record.view())) found.offer(record.view());
            });
            if (furthest || found.offered() >= wanted) return found.list();
        }
    }
}
