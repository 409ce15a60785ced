package sluice.core.responsive;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import sluice.core.placement.NodeTable;
import sluice.core.priority.Ranks;
import sluice.core.schedule.Policy;
import sluice.core.state.Place;
import sluice.core.state.Snapshot;
import sluice.model.job.Job;

/**
 * EASY backfill with two changes. A job may overtake the front job, reservation or not, if it is expected to end while
 * that one is still patient. And backfilling takes the cheapest jobs first, tempered by how long each has waited.
 *
 * <p>Patience is a part of the longest wait that the partition has lately seen, and not a number of hours: hours that suit
 * one site starve jobs on a quieter one, and on a busier one have run out for every job. The part is below one, so
 * overtaking cannot raise the longest wait, and with it patience, without end.
 */
public final class Responsive implements Policy {
    /** The parts of the longest wait for which a job lets the cheapest and the dearest jobs pass. */
    private static final double MOST_PATIENCE = 0.8;

    private static final double LEAST_PATIENCE = 0.25;

    /** The {@link Contender#nuisanceSeconds} for which patience is halfway between the two. */
    private static final double MIDDLE_NUISANCE_SECONDS = 400;

    /** In backfilling, cost falls with this power of the wait, so that in a long queue the order is nearly by age. */
    private static final double AGEING_POWER = 4;

    /** Waits that are short beside this hardly count. */
    private static final double AGEING_SECONDS = 3600;

    /** More than the logarithms of any two costs differ, so that a nice value outweighs them. */
    private static final double COST_OF_NICE = 1000;

    private final Snapshot cluster;
    private final NodeTable table;
    private final Ranks ranks;
    private final Instant now;
    private final IdentityHashMap<Job, Contender> contenders = new IdentityHashMap<>();

    /** The first job that waits for room in its partitions. */
    private record Front(Place place, Contender contender, double longestWaitSeconds) {}

    public Responsive(Snapshot cluster, NodeTable table, Ranks ranks, Instant now) {
        this.cluster = cluster;
        this.table = table;
        this.ranks = ranks;
        this.now = now;
    }

    @Override
    public int depth() {
        return 1;
    }

    @Override
    public boolean isDepthPerPartition() {
        return true;
    }

    @Override
    public boolean reorders() {
        return true;
    }

    @Override
    public List<Place> overtakers(List<Place> firsts, Predicate<Place> mayFit, Predicate<Place> waitsForRoom) {
        Set<List<String>> withFront = new HashSet<>();
        var fronts = new ArrayList<Front>();
        var chosen = new ArrayList<Place>();
        for (Place place : firsts) {
            List<String> partitions = place.job().spec().partitions();
            // The nodes of an advance reservation are closed to others already, and it may be weeks away.
            boolean booked = place.job().spec().labels().reservation() != null;
            if (!booked && !withFront.contains(partitions) && waitsForRoom.test(place)) {
                withFront.add(partitions);
                fronts.add(front(place));
            }
            if (mayFit.test(place) && allLetPass(fronts, place)) chosen.add(place);
        }
        chosen.sort(Comparator.comparingDouble(place -> contender(place.job()).cost()));
        return chosen;
    }

    @Override
    public ToDoubleFunction<Job> backfillCost() {
        return job -> {
            Contender contender = contender(job);
            return COST_OF_NICE * job.spec().nice()
                    + StrictMath.log(contender.cost() / contender.merit())
                    - AGEING_POWER * StrictMath.log(AGEING_SECONDS + contender.waitedSeconds());
        };
    }

    private Front front(Place place) {
        double longest = Double.MAX_VALUE;
        for (String partition : place.job().spec().partitions())
            longest = Math.min(longest, Learning.longestWaitSeconds(cluster, partition, now));
        return new Front(place, contender(place.job()), longest);
    }

    private boolean allLetPass(List<Front> fronts, Place place) {
        Contender other = contender(place.job());
        for (Front front : fronts) {
            if (front.contender().nodes().overlaps(other.nodes()) && !letsPass(front, place, other)) return false;
        }
        return true;
    }

    private boolean letsPass(Front front, Place place, Contender other) {
        if (outranks(front.place(), place)) return false;
        // One wrong guess could hold the front job up for ever. Where nobody gives limits, that is so in any order.
        if (isOpenEnded(place) && !isOpenEnded(front.place())) return false;
        double cheapness = 1 / (1 + other.nuisanceSeconds() / MIDDLE_NUISANCE_SECONDS);
        double patience = (LEAST_PATIENCE + (MOST_PATIENCE - LEAST_PATIENCE) * cheapness)
                * front.longestWaitSeconds()
                * Math.min(1, other.merit() / front.contender().merit());
        return front.contender().waitedSeconds() + other.expectation().seconds() < patience;
    }

    /** What somebody has put first on purpose stays first. */
    private static boolean outranks(Place front, Place other) {
        Job job = front.job();
        return front.line().precedence() > other.line().precedence()
                || job.spec().nice() < other.job().spec().nice()
                || job.spec().standing().priority() > 0
                || job.spec().standing().place() != null;
    }

    private static boolean isOpenEnded(Place place) {
        return place.job().spec().timing().limit().isUnlimited();
    }

    private Contender contender(Job job) {
        return contenders.computeIfAbsent(job, _ -> Contender.of(job, cluster, table, ranks, now));
    }
}
