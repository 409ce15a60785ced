package sluice.fabric.graph;

/** How many lanes a link uses, narrowest first. */
public enum Width {
    UNKNOWN(0),
    X1(1),
    X2(2),
    X4(4),
    X8(8),
    X12(12);

    private final int lanes;

    Width(int lanes) {
        this.lanes = lanes;
    }

    public static Width ofLanes(int lanes) {
        for (Width width : values()) if (width.lanes == lanes) return width;
        return UNKNOWN;
    }

    public int lanes() {
        return lanes;
    }

    @Override
    public String toString() {
        return this == UNKNOWN ? "?x" : lanes + "x";
    }
}
