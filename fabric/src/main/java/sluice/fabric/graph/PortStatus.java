package sluice.fabric.graph;

/**
 * What a port says about itself. Only port 0 of a switch has a LID.
 *
 * @param lid its base LID, or 0 for none
 * @param lmc it answers to 2^lmc LIDs
 * @param rate what its link runs at
 * @param capability the greatest width and speed that it supports
 * @param mtuBytes the largest packet that it supports, or 0 if unknown
 */
public record PortStatus(PortState state, int lid, int lmc, Rate rate, Rate capability, int mtuBytes) {
    public static final PortStatus DOWN = of(PortState.DOWN);

    /** A port of which only the state is known. */
    public static PortStatus of(PortState state) {
        return new PortStatus(state, 0, 0, Rate.UNKNOWN, Rate.UNKNOWN, 0);
    }

    public PortStatus withLid(int lid, int lmc) {
        return new PortStatus(state, lid, lmc, rate, capability, mtuBytes);
    }

    public PortStatus withState(PortState state) {
        return new PortStatus(state, lid, lmc, rate, capability, mtuBytes);
    }
}
