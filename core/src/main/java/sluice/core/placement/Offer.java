package sluice.core.placement;

import java.util.Comparator;

/**
 * A node that can take up to {@code tasks} of a job's tasks, and give {@code pooled} of what it counts over all nodes.
 *
 * @param configuredAt its place in the configuration
 * @param required the job named it
 */
public record Offer(int position, int configuredAt, Room room, int tasks, long pooled, boolean required) {
    static final Comparator<Offer> AS_CONFIGURED = Comparator.comparingInt(Offer::configuredAt);
    static final Comparator<Offer> LARGEST_FIRST = Comparator.comparingLong(Offer::pooled)
            .thenComparingInt(Offer::tasks)
            .reversed();
}
