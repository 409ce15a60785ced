package sluice.core.plan;

/** Counts work, so that a budget needs no clock. A unit takes about 0.1 microseconds. */
final class Meter {
    /** A look at one node. */
    static final int NODE = 4;

    private long units;

    void add(int more) {
        units += more;
    }

    long units() {
        return units;
    }
}
