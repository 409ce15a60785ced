package sluice.core.placement;

import java.util.List;
import sluice.model.feature.Constraint;

/** Sums over some offers, which tell cheaply when it is worth trying to deal a job out among them. */
public final class Tally {
    private final Demand demand;
    private final List<Constraint.Quota> quotas;
    private final int[] quotaNodes;
    private int nodes;
    private int required;
    private long tasks;
    private long pooled;

    Tally(Demand demand, List<Constraint.Quota> quotas) {
        this.demand = demand;
        this.quotas = quotas;
        quotaNodes = new int[quotas.size()];
    }

    /** A sign of -1 takes it out again. */
    public void count(Offer offer, int sign) {
        nodes += sign;
        required += offer.required() ? sign : 0;
        tasks += (long) sign * offer.tasks();
        pooled += sign * offer.pooled();
        for (int i = 0; i < quotaNodes.length; i++)
            if (quotas.get(i).admits(offer.room().node().features())) quotaNodes[i] += sign;
    }

    /** If not, the job does not fit them. If so, it very likely does. */
    public boolean isEnough() {
        for (int i = 0; i < quotaNodes.length; i++)
            if (quotaNodes[i] < quotas.get(i).nodes()) return false;
        return nodes >= demand.minNodes()
                && required >= demand.required().size()
                && tasks >= demand.tasks()
                && pooled >= demand.pooledCount();
    }

    void count(Tally other, int sign) {
        nodes += sign * other.nodes;
        required += sign * other.required;
        tasks += sign * other.tasks;
        pooled += sign * other.pooled;
        for (int i = 0; i < quotaNodes.length; i++) quotaNodes[i] += sign * other.quotaNodes[i];
    }

    int nodes() {
        return nodes;
    }

    boolean hasRequired() {
        return required > 0;
    }

    /** How much of the job they could hold, in the unit that the job counts in. */
    long size() {
        return demand.pooledCount() > 0 ? pooled : demand.tasks() > demand.minNodes() ? tasks : nodes;
    }
}
