package sluice.core.schedule;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import sluice.core.state.Line;
import sluice.core.state.Place;
import sluice.core.state.ReadyQueue;
import sluice.model.job.Job;

/** The order in which a pass tries jobs: the queue's, but for what the {@link Policy} changes at its front. */
final class Candidates {
    /** A policy gets to reorder so many lines. Those behind are tried afterwards, in the queue's order. */
    private static final int MAX_REORDERED = 20_000;

    private final ReadyQueue ready;
    private final Policy policy;
    private final Predicate<Line> worthTrying;
    private final Walk walk;
    private final PriorityQueue<Pick> picks = new PriorityQueue<>();
    private @Nullable ToDoubleFunction<Job> cost;
    private boolean allReordered;
    private boolean skipped;

    private record Pick(Place place, double cost) implements Comparable<Pick> {
        @Override
        public int compareTo(Pick other) {
            int byTier =
                    Long.compare(other.place.line().precedence(), place.line().precedence());
            if (byTier != 0) return byTier;
            return cost != other.cost ? Double.compare(cost, other.cost) : place.compareTo(other.place);
        }
    }

    Candidates(ReadyQueue ready, Policy policy, Predicate<Line> worthTrying) {
        this.ready = ready;
        this.policy = policy;
        this.worthTrying = worthTrying;
        walk = new Walk(ready);
    }

    @Nullable
    Place peek() {
        if (!picks.isEmpty()) return picks.element().place();
        return allReordered ? null : walk.peek();
    }

    /** Goes past what {@link #peek} has just returned. */
    void advance() {
        if (picks.poll() == null) walk.advance();
    }

    /** After a start: the line's next job gets its turn too. */
    void follow(Line line) {
        Place next = line.first();
        if (next != null && !pick(next)) walk.include(next);
    }

    void include(Place first) {
        walk.include(first);
    }

    /** Tries the next job of the line although this one still waits. */
    void goOnBehind(Place place) {
        Place next = ready.behind(place);
        if (next != null && !pick(next)) walk.add(next);
    }

    List<Place> overtakers(Predicate<Place> waitsForRoom) {
        var firsts = new ArrayList<Place>();
        for (Iterator<Place> all = ready.firstsAfter(null); all.hasNext() && firsts.size() < MAX_REORDERED; )
            firsts.add(all.next());
        return policy.overtakers(firsts, place -> worthTrying.test(place.line()), waitsForRoom);
    }

    /** To be called once every reservation is made. Returns whether the order has changed. */
    boolean turnToBackfill() {
        if (cost != null || !policy.reorders()) return false;
        cost = policy.backfillCost();
        if (cost == null) return false;
        Place place = walk.peek();
        for (int count = 0; place != null && count < MAX_REORDERED; count++, place = walk.peek()) {
            walk.advance();
            if (worthTrying.test(place.line())) picks.add(new Pick(place, cost.applyAsDouble(place.job())));
        }
        allReordered = place == null;
        return true;
    }

    /** How far down the queue it has got. */
    @Nullable
    Place position() {
        return walk.position();
    }

    void skipTo(Place place) {
        if (walk.hasPassed(place)) return;
        walk.skipTo(place);
        skipped = true;
    }

    boolean hasSkipped() {
        return skipped;
    }

    /** False if the job is beyond what the policy orders. */
    private boolean pick(Place place) {
        if (cost == null || !(allReordered || walk.hasPassed(place))) return false;
        return picks.add(new Pick(place, cost.applyAsDouble(place.job())));
    }
}
