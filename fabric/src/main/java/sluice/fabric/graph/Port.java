package sluice.fabric.graph;

import org.jspecify.annotations.Nullable;

/**
 * One port of a device. A port that has a link and no peer leads to something that did not answer.
 *
 * @param device the index of its device in the fabric
 * @param guid the ports of a switch all have that of its port 0
 * @param peer the other end of its cable
 */
public record Port(
        int device,
        int number,
        Guid guid,
        PortStatus status,
        @Nullable End peer) {
    /** An end of a cable: the index of a device, and the number of a port on it. */
    public record End(int device, int port) {}

    public End end() {
        return new End(device, number);
    }

    public int lid() {
        return status.lid();
    }
}
