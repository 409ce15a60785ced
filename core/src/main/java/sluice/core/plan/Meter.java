package sluice.core.plan;

/** Counts work in looks at a node or a block, so that a budget needs no clock. A unit takes about 0.1 microseconds. */
final class Meter {
    private long units;

    void add(int more) {
        units += more;
    }

    long units() {
        return units;
    }
}
