package sluice.fabric.graph;

/** The signalling rate of a link, slowest first. */
public enum Speed {
    UNKNOWN(0),
    SDR(2_500),
    DDR(5_000),
    QDR(10_000),
    FDR10(10_000),
    FDR(14_000),
    EDR(25_000),
    HDR(50_000),
    NDR(100_000),
    XDR(200_000);

    private final int laneMegabits;

    Speed(int laneMegabits) {
        this.laneMegabits = laneMegabits;
    }

    public static Speed named(String name) {
        for (Speed speed : values()) if (speed.name().equalsIgnoreCase(name)) return speed;
        return UNKNOWN;
    }

    /** The nominal rate of one lane, in Mbit/s. */
    public int laneMegabits() {
        return laneMegabits;
    }
}
