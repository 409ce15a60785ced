package sluice.core.state;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sluice.core.placement.NodeTable;
import sluice.core.placement.Placement;
import sluice.core.preemption.Precedence;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.Timing;
import sluice.model.resource.Resources;
import sluice.model.time.TimeLimit;

/** The ready jobs of one {@link Shape}, and what is worked out once for them all. It lasts for one configuration. */
public final class Line {
    private static final long BEYOND_TIERS = 1L << Integer.SIZE;
    private static final long RESERVED = 1L << (Long.SIZE - 2);

    private final long precedence;
    private final long leastCpus;
    private final long leastMillis;
    private @Nullable List<Placement> placements;

    /** Ranked; null once the line is empty. */
    @Nullable
    Place first;

    /** Unranked; null until there is a second job, since many lines never have one. */
    private @Nullable NavigableSet<Place> others;

    Line(Job job, Snapshot cluster) {
        Timing timing = job.spec().timing();

        Duration shortest = timing.deadline() != null ? Duration.ZERO : Node.HORIZON;
        for (String name : job.spec().partitions()) {
            Partition partition = cluster.partition(name);
            if (partition == null) continue;

            shortest = shorter(shorter(shortest, Eligibility.limitIn(timing, partition)), timing.leastLimit());
        }
        Resources asked = job.spec().resources();
        precedence = precedenceOf(job, cluster);
        leastCpus = Math.max(1, asked.least(Math.max(1, asked.minNodes())).cpus());
        leastMillis = Math.max(1, shortest.toMillis());
    }

    static long precedenceOf(Job job, Snapshot cluster) {
        int tier = 0;
        for (String name : job.spec().partitions()) {
            Partition partition = cluster.partition(name);
            if (partition != null) tier = Math.max(tier, partition.priorityTier());
        }
        return tier
                + new Precedence(cluster).reach(job) * BEYOND_TIERS
                + (job.spec().labels().reservation() != null ? RESERVED : 0);
    }

    /** Higher first, whatever the priorities. */
    public long precedence() {
        return precedence;
    }

    /** None of its jobs can start on fewer CPUs, */
    public long leastCpus() {
        return leastCpus;
    }

    /** nor with less time. */
    public long leastMillis() {
        return leastMillis;
    }

    public @Nullable Place first() {
        return first;
    }

    /** One for each partition that would run its jobs, of which {@code job} is one. */
    public List<Placement> placements(Job job, Snapshot cluster, NodeTable table) {
        if (placements == null) placements = placementsOf(job, cluster, table);
        return placements;
    }

    public static List<Placement> placementsOf(Job job, Snapshot cluster, NodeTable table) {
        var all = new ArrayList<Placement>();
        for (Partition partition : Eligibility.usablePartitions(job, cluster))
            all.add(new Placement(job.spec().resources(), partition, table));
        return List.copyOf(all);
    }

    NavigableSet<Place> others() {
        if (others == null) others = new TreeSet<>(Place::compareInLine);
        return others;
    }

    /** Unranked. */
    @Nullable
    Place behind(Place place) {
        return others == null ? null : others.higher(place);
    }

    public boolean startsWith(Job job) {
        return Objects.requireNonNull(first).job().id().equals(job.id());
    }

    private static Duration shorter(Duration one, @Nullable TimeLimit other) {
        return other != null && other.duration().compareTo(one) < 0 ? other.duration() : one;
    }
}
