package sluice.core.schedule;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import sluice.core.plan.Plan;
import sluice.core.priority.Ranks;
import sluice.core.responsive.Responsive;
import sluice.core.state.Place;
import sluice.core.state.Snapshot;
import sluice.model.config.Scheduling;
import sluice.model.job.Job;

/** Which waiting jobs get reservations, and in what order the others are tried. One is made for each pass. */
public interface Policy {
    static Policy of(Plan plan, Ranks ranks) {
        Snapshot cluster = plan.cluster();
        Scheduling scheduling = cluster.config().scheduling();
        if (!cluster.config().backfill()) return new Easy();
        return switch (scheduling.policy()) {
            case EASY -> new Easy();
            case RESPONSIVE -> new Responsive(cluster, plan.table(), ranks, plan.now());
            case CONSERVATIVE -> new Conservative(scheduling.depth());
        };
    }

    /** How many jobs get reservations. */
    int depth();

    /** Whether the depth is counted apart for each list of partitions, and each reservation, that jobs name. */
    boolean isDepthPerPartition();

    /**
     * Whether it has {@link #overtakers} or a {@link #backfillCost}. They may change with time, so each event then gets a
     * whole pass.
     */
    default boolean reorders() {
        return false;
    }

    /**
     * Jobs that start ahead of their turn if they fit now, before any reservation is made, in the order in which to try
     * them. It picks from the lines' first jobs, which come in the queue's order, and is asked again after each start.
     *
     * @param mayFit false for most jobs that do not fit now
     * @param waitsForRoom false for a job that something else holds back, such as a limit
     */
    default List<Place> overtakers(List<Place> firsts, Predicate<Place> mayFit, Predicate<Place> waitsForRoom) {
        return List.of();
    }

    /** Orders the jobs behind the reserved ones within each tier, lowest first; null for the queue's order. */
    default @Nullable ToDoubleFunction<Job> backfillCost() {
        return null;
    }

    /** Only the first waiting job of a partition has a reservation. */
    record Easy() implements Policy {
        @Override
        public int depth() {
            return 1;
        }

        @Override
        public boolean isDepthPerPartition() {
            return true;
        }
    }

    /** Every waiting job has one, down to the depth. */
    record Conservative(int depth) implements Policy {
        @Override
        public boolean isDepthPerPartition() {
            return false;
        }
    }
}
