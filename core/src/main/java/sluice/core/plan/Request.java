package sluice.core.plan;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.core.placement.Placement;
import sluice.core.reservation.Calendar;
import sluice.core.state.Eligibility;
import sluice.core.state.Node;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.Timing;
import sluice.model.time.TimeLimit;

/** A waiting job as a {@link Plan} needs it: with the partitions that are open to it, best first. */
public record Request(Job job, List<Option> options, Calendar.Terms terms) {
    /** {@code onlyNodes} is null unless a limit confines the job to some of the partition's nodes. */
    public record Option(Placement placement, @Nullable Set<String> onlyNodes) {}

    TimeLimit limit(Partition partition, Instant start) {
        Timing timing = job.spec().timing();
        TimeLimit limit = Eligibility.limitIn(timing, partition);
        Instant deadline = timing.deadline();
        if (deadline == null) return limit;
        return new TimeLimit(Math.clamp(Duration.between(start, deadline).toMinutes(), 1, limit.minutes()));
    }

    /** How long it is planned for. */
    static long millis(TimeLimit limit) {
        return Math.max(1, (limit.isUnlimited() ? Node.HORIZON : limit.duration()).toMillis());
    }
}
