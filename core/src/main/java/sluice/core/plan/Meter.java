package sluice.core.plan;

/** Counts work, so that a budget needs no clock. A unit takes a fraction of a microsecond. */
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
