package sluice.fabric.sweep;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.fabric.smp.NodeInfo;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.Route;
import sluice.fabric.smp.SwitchInfo;

/** What a sweep has learnt of one node so far. The arrays go by port number. */
final class Sighting {
    /** As it answered first, at the end of {@link #route}. */
    final NodeInfo first;

    final Route route;

    /** Of end ports. An adapter lets a port be set only by a packet that comes in through it, so each has its own route. */
    final @Nullable Route[] routes;

    final @Nullable NodeInfo[] identities;
    final @Nullable PortInfo[] ports;
    final @Nullable Sighting[] neighbours;
    final int[] neighbourPorts;
    final BitSet fdr10 = new BitSet();

    @Nullable
    SwitchInfo switchInfo;

    String description = "";

    /** Its place in the fabric, once that is built. */
    int index;

    Sighting(NodeInfo first, Route route) {
        this.first = first;
        this.route = route;
        int slots = first.portCount() + 1;
        routes = new Route[slots];
        identities = new NodeInfo[slots];
        ports = new PortInfo[slots];
        neighbours = new Sighting[slots];
        neighbourPorts = new int[slots];
    }

    /** A copy whose answers can be replaced. */
    Sighting(Sighting other) {
        first = other.first;
        route = other.route;
        routes = other.routes;
        identities = other.identities;
        ports = other.ports.clone();
        neighbours = other.neighbours;
        neighbourPorts = other.neighbourPorts;
        switchInfo = other.switchInfo;
    }

    /** The port that holds the addresses and capabilities for a port. */
    int endPort(int port) {
        return first.isSwitch() ? 0 : port;
    }

    /** Whether a cable from that port to the other's would agree with what is known. */
    boolean admits(int port, Sighting other, int otherPort) {
        Sighting known = neighbours[port];
        return port > 0 && (known == null || (known.equals(other) && neighbourPorts[port] == otherPort));
    }

    void join(int port, Sighting other, int otherPort) {
        neighbours[port] = other;
        neighbourPorts[port] = otherPort;
    }

    /** Whether it has told enough to be managed. */
    boolean isUsable() {
        if (first.isSwitch()) return switchInfo != null && ports[0] != null;
        return Arrays.stream(ports).anyMatch(Objects::nonNull);
    }

    String name(int port) {
        return "port " + port + " of " + this;
    }

    @Override
    public String toString() {
        return description.isEmpty() ? first.guid().toString() : first.guid() + " \"" + description + "\"";
    }
}
