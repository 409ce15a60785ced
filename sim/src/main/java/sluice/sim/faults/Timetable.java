package sluice.sim.faults;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.placement.Need;
import sluice.core.placement.NodeTable;
import sluice.core.placement.Placement;
import sluice.core.placement.Room;
import sluice.core.placement.Supply;
import sluice.core.state.Eligibility;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.gres.Licence;
import sluice.model.job.Job;
import sluice.model.job.Run;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.time.TimeLimit;

/** Who has what and when, as a plain list that is added up for each question. It shares no index with the planner. */
final class Timetable {
    private final Snapshot cluster;
    private final Instant now;
    private final List<Use> uses = new ArrayList<>();

    private record Use(Job job, Allocation allocation, Instant from, Instant until) {}

    /** With the jobs that run. */
    Timetable(Snapshot cluster, Instant now) {
        this.cluster = cluster;
        this.now = now;
        cluster.jobs().forEach(this::addIfRunning);
    }

    void addIfRunning(Job job) {
        Run run = job.run();
        if (run == null) return;
        Instant falls =
                Objects.requireNonNullElse(job.limitFalls(), run.started().plus(Node.HORIZON));
        add(job, run.allocation(), now, falls.isAfter(now) ? falls : now.plusSeconds(1));
    }

    void add(Job job, Allocation allocation, Instant from, Instant until) {
        uses.add(new Use(job, allocation, from, until));
    }

    /** Whether no node or licence is asked for more than it has at this moment. */
    boolean addsUpAt(Instant moment) {
        Instant end = moment.plusMillis(1);
        for (NodeConfig node : cluster.config().nodes()) {
            long[] free = least(node, moment, end);
            for (int i = 0; i < free.length; i++) if (i != Room.VACANCY && free[i] < 0) return false;
        }
        return cluster.config().licences().stream().allMatch(stock -> least(stock, moment, end) >= 0);
    }

    /** Adds the job if it fits now for its whole limit, and says whether it did. */
    boolean tryToStart(Job job, NodeTable table) {
        for (Partition partition : Eligibility.usablePartitions(job, cluster)) {
            TimeLimit limit = Eligibility.limitIn(job.spec().timing(), partition);
            Duration length = limit.isUnlimited() ? Node.HORIZON : limit.duration();
            Instant end = now.plus(length);
            boolean licensed = cluster.config().licences().stream()
                    .allMatch(stock -> count(job, stock) == 0 || count(job, stock) <= least(stock, now, end));
            if (!licensed) continue;
            Allocation allocation = new Placement(job.spec().resources(), partition, table)
                    .find(supply(table, end), Placement.ANY_SWITCHES);
            if (allocation == null) continue;
            add(job, allocation, now, end);
            return true;
        }
        return false;
    }

    private Supply supply(NodeTable table, Instant end) {
        return new Supply() {
            @Override
            public Sieve sieve(Need need) {
                return (_, among) -> among;
            }

            @Override
            public @Nullable Room room(int position) {
                NodeConfig config = table.node(position);
                Node node = Objects.requireNonNull(cluster.node(config.name()));
                return node.takesJobs() ? new Room(config, least(config, now, end)) : null;
            }
        };
    }

    private long[] least(NodeConfig node, Instant from, Instant until) {
        long[] least = Room.quantities(node);
        for (Instant moment : moments(from, until)) {
            long[] free = Room.quantities(node);
            for (Use use : uses) {
                for (NodeShare share : use.allocation().shares()) {
                    if (!share.node().equals(node.name()) || !covers(use, moment)) continue;
                    long[] taken = Room.quantities(node, share, true);
                    for (int i = 0; i < free.length; i++) free[i] -= taken[i];
                }
            }
            for (int i = 0; i < free.length; i++) least[i] = Math.min(least[i], free[i]);
        }
        return least;
    }

    private long least(Licence stock, Instant from, Instant until) {
        long least = stock.count();
        for (Instant moment : moments(from, until)) {
            long free = stock.count();
            for (Use use : uses) if (covers(use, moment)) free -= count(use.job(), stock);
            least = Math.min(least, free);
        }
        return least;
    }

    /** Those at which what is free may be at its least. */
    private List<Instant> moments(Instant from, Instant until) {
        return Stream.concat(
                        Stream.of(from),
                        uses.stream().map(Use::from).filter(at -> at.isAfter(from) && at.isBefore(until)))
                .toList();
    }

    private static boolean covers(Use use, Instant moment) {
        return !use.from().isAfter(moment) && use.until().isAfter(moment);
    }

    private static long count(Job job, Licence stock) {
        long count = 0;
        for (Licence asked : job.spec().resources().licences())
            if (asked.name().equals(stock.name())) count += asked.count();
        return count;
    }
}
