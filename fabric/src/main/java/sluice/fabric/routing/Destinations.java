package sluice.fabric.routing;

import java.util.ArrayList;
import java.util.List;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Port;

/**
 * What needs routes of its own: first each host port, then each switch without hosts. A switch with hosts is reached as its first
 * host is, and a port's further LIDs as its base LID is, which adds no turn.
 */
final class Destinations {
    /** A LID, the destination whose routes it takes, and the port by which it leaves that destination's switch. */
    record Address(int lid, int destination, int lastPort) {}

    private static final int MAX_UNICAST_LID = 0xBFFF;

    private final List<Port> ports = new ArrayList<>();
    private final List<Address> addresses = new ArrayList<>();
    private final int[] homes;
    private final int hostCount;

    Destinations(Fabric fabric, SwitchGraph graph) {
        var homeOfEach = new ArrayList<Integer>();
        for (int s = 0; s < graph.size(); s++) {
            Device device = graph.switches.get(s);
            if (graph.hosts[s] > 0) address(device.port(0), 0);
            for (Port port : device.ports()) {
                Port.End peer = port.peer();
                if (peer == null || fabric.device(peer.device()).isSwitch()) continue;
                add(fabric.port(peer), port.number());
                homeOfEach.add(s);
            }
        }
        hostCount = ports.size();
        for (int s = 0; s < graph.size(); s++) {
            if (graph.hosts[s] > 0) continue;
            add(graph.switches.get(s).port(0), 0);
            homeOfEach.add(s);
        }
        homes = homeOfEach.stream().mapToInt(Integer::intValue).toArray();
    }

    private void add(Port port, int lastPort) {
        address(port, lastPort);
        ports.add(port);
    }

    /** Gives a port's LIDs the routes of the destination that is added next. */
    private void address(Port port, int lastPort) {
        for (int lid = port.lid(); lid > 0 && lid <= topLidOf(port); lid++) {
            addresses.add(new Address(lid, ports.size(), lastPort));
        }
    }

    static int topLidOf(Port port) {
        if (port.lid() == 0 || port.lid() > MAX_UNICAST_LID) return 0;
        return Math.min(MAX_UNICAST_LID, port.lid() + (1 << port.status().lmc()) - 1);
    }

    int count() {
        return homes.length;
    }

    /** The destinations below this number are hosts, and only their routes count as load. */
    int hostCount() {
        return hostCount;
    }

    /** The switch at which a destination's routes end. */
    int home(int destination) {
        return homes[destination];
    }

    int lid(int destination) {
        return ports.get(destination).lid();
    }

    List<Address> addresses() {
        return addresses;
    }
}
