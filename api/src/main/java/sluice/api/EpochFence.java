package sluice.api;

/** Keeps a node from going back to a controller that another has replaced. One thread admits, and any may read. */
public final class EpochFence {
    private volatile long highest;

    /** Whether a controller of this epoch may be obeyed. If so, no earlier one is from now on. */
    public boolean admits(long epoch) {
        if (epoch < highest) return false;
        highest = epoch;
        return true;
    }

    public long highest() {
        return highest;
    }
}
