package sluice.fabric.routing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;

/**
 * Connected switches and the channels between them, as arrays that nobody changes. Switches are numbered breadth first from the
 * lowest GUID with hosts, so that the order of discovery has no effect and the switches of a pod are consecutive.
 */
final class SwitchGraph {
    static final int NONE = -1;

    final List<Device> switches;
    /** The channels that leave switch s are those from first[s] up to first[s + 1], in the order of their ports. */
    final int[] first;

    final int[] tail;
    final int[] head;
    final int[] reverse;
    final int[] port;
    /** How many ports of adapters and routers each switch has. */
    final int[] hosts;

    private final int[][] channelAtPort;

    /** One graph for each group of connected switches. Adapters forward nothing, so they join no two groups. */
    static List<SwitchGraph> partsOf(Fabric fabric) {
        var number = new int[fabric.devices().size()];
        Arrays.fill(number, NONE);
        var starts = new ArrayList<>(fabric.switches());
        starts.sort(Comparator.comparing(Device::guid));
        var parts = new ArrayList<SwitchGraph>();
        for (int leastHosts = 1; leastHosts >= 0; leastHosts--) {
            for (Device start : starts) {
                if (number[start.index()] == NONE && hostsOn(fabric, start) >= leastHosts)
                    parts.add(new SwitchGraph(fabric, numberFrom(start, fabric, number), number));
            }
        }
        return parts;
    }

    private static List<Device> numberFrom(Device start, Fabric fabric, int[] number) {
        var found = new ArrayList<>(List.of(start));
        number[start.index()] = 0;
        for (int next = 0; next < found.size(); next++) {
            for (Port port : found.get(next).ports()) {
                Port.End peer = port.peer();
                if (peer == null
                        || number[peer.device()] != NONE
                        || !fabric.device(peer.device()).isSwitch()) continue;
                number[peer.device()] = found.size();
                found.add(fabric.device(peer.device()));
            }
        }
        return found;
    }

    private static int hostsOn(Fabric fabric, Device device) {
        int count = 0;
        for (Port port : device.ports()) {
            Port.End peer = port.peer();
            if (peer != null && !fabric.device(peer.device()).isSwitch()) count++;
        }
        return count;
    }

    private SwitchGraph(Fabric fabric, List<Device> switches, int[] number) {
        this.switches = switches;
        first = new int[size() + 1];
        hosts = new int[size()];
        channelAtPort = new int[size()][ForwardingTables.NO_PORT + 1];
        var farEnds = new ArrayList<Port.End>();
        for (int s = 0; s < size(); s++) {
            Arrays.fill(channelAtPort[s], NONE);
            for (Port near : switches.get(s).ports()) {
                Port.End far = near.peer();
                if (far == null || far.device() == near.device() || number[far.device()] == NONE) continue;
                channelAtPort[s][near.number()] = farEnds.size();
                farEnds.add(far);
            }
            first[s + 1] = farEnds.size();
            hosts[s] = hostsOn(fabric, switches.get(s));
        }
        tail = new int[farEnds.size()];
        head = new int[farEnds.size()];
        reverse = new int[farEnds.size()];
        port = new int[farEnds.size()];
        for (int c = 0; c < channels(); c++) {
            Port.End far = farEnds.get(c);
            head[c] = number[far.device()];
            reverse[c] = channelAtPort[head[c]][far.port()];
            tail[reverse[c]] = head[c];
            port[reverse[c]] = far.port();
        }
    }

    int size() {
        return switches.size();
    }

    int channels() {
        return head.length;
    }

    int degree(int s) {
        return first[s + 1] - first[s];
    }

    Guid guid(int s) {
        return switches.get(s).guid();
    }

    /** The channel that leaves by a port, or NONE if that port leads to no other switch. */
    int channelAt(int s, int port) {
        return channelAtPort[s][port];
    }

    /** All switches, nearest to the origin first. Fills in the distance of each. */
    int[] breadthFirst(int origin, int[] distance) {
        Arrays.fill(distance, NONE);
        var order = new int[size()];
        order[0] = origin;
        distance[origin] = 0;
        for (int next = 0, found = 1; found < order.length; next++) {
            int s = order[next];
            for (int c = first[s]; c < first[s + 1]; c++) {
                if (distance[head[c]] != NONE) continue;
                distance[head[c]] = distance[s] + 1;
                order[found++] = head[c];
            }
        }
        return order;
    }

    /** No routing has a lower largest load: a switch's hosts reach each other host together, by one of that switch's channels. */
    int leastPossibleLoad() {
        int all = Arrays.stream(hosts).sum();
        int least = 0;
        for (int s = 0; s < size(); s++) {
            if (degree(s) > 0) least = Math.max(least, hosts[s] * Math.ceilDiv(all - hosts[s], degree(s)));
        }
        return least;
    }
}
