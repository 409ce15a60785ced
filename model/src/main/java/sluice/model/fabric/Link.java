package sluice.model.fabric;

/**
 * One cable.
 *
 * @param near always on a switch
 * @param kind what the far end is on
 * @param rate as it was last seen, such as 4xHDR
 */
public record Link(End near, End far, Kind kind, State state, String rate) {
    /**
     * A port.
     *
     * @param guid its device's
     * @param name that of its switch or host; of any other device, the description
     */
    public record End(String guid, int port, String name) {
        @Override
        public String toString() {
            return name + " port " + port;
        }
    }

    public enum Kind {
        SWITCH,
        HOST,
        /** An adapter whose host is not known. */
        UNNAMED,
        ROUTER
    }

    public enum State {
        UP,
        /** Slower or narrower than both its ends could be. */
        DEGRADED,
        DOWN,
        /** No working cable leads to its switch. */
        CUT_OFF;

        public boolean isAlive() {
            return this == UP || this == DEGRADED;
        }
    }

    public Link in(State other) {
        return new Link(near, far, kind, other, rate);
    }
}
