package sluice.fabric.graph;

/** How far a port has come towards carrying traffic. From INIT on it has a link. */
public enum PortState {
    /** Switched off by an administrator. */
    DISABLED,
    /** No cable, or nothing alive at its other end. */
    DOWN,
    /** Linked, and waiting for a subnet manager. */
    INIT,
    ARMED,
    ACTIVE;

    public boolean hasLink() {
        return compareTo(INIT) >= 0;
    }
}
