package sluice.core.plan;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.core.placement.Placement;
import sluice.core.reservation.Calendar;
import sluice.core.state.Eligibility;
import sluice.core.state.Node;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.Timing;
import sluice.model.resource.Switches;
import sluice.model.time.TimeLimit;

/** A waiting job as a {@link Plan} needs it: with the partitions that are open to it, best first. */
public record Request(Job job, List<Option> options, Calendar.Terms terms) {
    /** {@code onlyNodes} is null unless a limit confines the job to some of the partition's nodes. */
    public record Option(Placement placement, @Nullable Set<String> onlyNodes) {}

    /** The same, but in this partition on these nodes alone. */
    public Request confinedTo(String partition, Set<String> nodes) {
        List<Option> confined = options.stream()
                .map(each -> each.placement().partition().name().equals(partition)
                        ? new Option(each.placement(), nodes)
                        : each)
                .toList();
        return new Request(job, confined, terms);
    }

    /** Until when it holds out for its --switches; not after {@code now} if it does not. */
    public Instant insistsUntil(ClusterConfig config, Instant now) {
        Switches switches = job.spec().resources().switches();
        if (switches.count() == 0 || config.topology().switches().isEmpty()) return now;
        return Objects.requireNonNullElse(job.eligible(), now)
                .plus(switches.waitWithin(config.scheduling().maxSwitchWait()));
    }

    int mostSwitches(ClusterConfig config, Instant now, Instant start) {
        return insistsUntil(config, now).toEpochMilli() > start.toEpochMilli()
                ? job.spec().resources().switches().count()
                : Placement.ANY_SWITCHES;
    }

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
