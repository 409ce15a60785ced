package sluice.fabric.graph;

/** A width and a speed: what a link runs at, or the most that a port could. */
public record Rate(Width width, Speed speed) {
    public static final Rate UNKNOWN = new Rate(Width.UNKNOWN, Speed.UNKNOWN);

    /** The nominal rate of all lanes together, in Mbit/s; 0 if unknown. */
    public int megabits() {
        return width.lanes() * speed.laneMegabits();
    }

    /** As infiniband-diags prints it: 4xHDR. */
    @Override
    public String toString() {
        return width + (speed == Speed.UNKNOWN ? "?" : speed.name());
    }
}
