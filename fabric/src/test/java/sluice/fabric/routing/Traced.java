package sluice.fabric.routing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Port;

/**
 * The slow and obvious judge of tables: it sends a packet from every switch to every LID that is connected to it, and multicast
 * along the tree, and fails on a wrong delivery or a credit loop.
 *
 * @param longestPath between hosts, counted in cables between switches
 */
record Traced(int largestLoad, int longestPath) {
    static Traced of(Fabric fabric, ForwardingTables tables) {
        var loads = new HashMap<Port.End, Integer>();
        var waitsFor = new HashMap<Port.End, Set<Port.End>>();
        int longest = 0;
        for (Device source : fabric.switches()) {
            int hosts = endpointsAt(fabric, source).size() - 1;
            var connected = new HashSet<Integer>();
            gather(fabric, source, connected);
            for (int home : connected) {
                for (Port target : endpointsAt(fabric, fabric.device(home))) {
                    List<Port.End> path = path(fabric, tables, source, target);
                    for (int i = 1; i < path.size(); i++) depend(waitsFor, path.get(i - 1), path.get(i));
                    if (target.number() == 0 || hosts == 0) continue;
                    path.forEach(channel -> loads.merge(channel, hosts, Integer::sum));
                    longest = Math.max(longest, path.size());
                }
            }
            int treeEnds = connected.stream()
                    .mapToInt(s -> tables.treePorts(fabric.device(s).guid()).size())
                    .sum();
            assertEquals(2 * (connected.size() - 1), treeEnds, "the tree has one cable less than there are switches");
            for (int in : tables.treePorts(source.guid())) {
                for (int out : tables.treePorts(source.guid())) {
                    if (in != out)
                        depend(
                                waitsFor,
                                source.port(in).peer(),
                                source.port(out).end());
                }
            }
        }
        while (!waitsFor.isEmpty()) {
            assertTrue(
                    waitsFor.values().removeIf(later -> later.stream().noneMatch(waitsFor::containsKey)),
                    "credit loop");
        }
        return new Traced(loads.values().stream().reduce(0, Math::max), longest);
    }

    private static void depend(Map<Port.End, Set<Port.End>> waitsFor, Port.End in, Port.End out) {
        waitsFor.computeIfAbsent(in, _ -> new HashSet<>()).add(out);
    }

    private static void gather(Fabric fabric, Device device, Set<Integer> found) {
        if (!device.isSwitch() || !found.add(device.index())) return;
        for (Port port : device.ports()) fabric.neighbourAt(port).ifPresent(next -> gather(fabric, next, found));
    }

    private static List<Port> endpointsAt(Fabric fabric, Device device) {
        var found = new ArrayList<>(List.of(device.port(0)));
        for (Port port : device.cabledPorts()) {
            if (!fabric.device(port.peer().device()).isSwitch()) found.add(fabric.port(port.peer()));
        }
        return found;
    }

    private static List<Port.End> path(Fabric fabric, ForwardingTables tables, Device source, Port target) {
        var path = new ArrayList<Port.End>();
        for (Device at = source; ; ) {
            Port out = at.port(tables.port(at.guid(), target.lid()));
            Port arrival = out.number() == 0 ? out : fabric.peerOf(out).orElseThrow();
            at = fabric.device(arrival.device());
            if (arrival.number() == 0 || !at.isSwitch()) {
                assertEquals(target.end(), arrival.end());
                return path;
            }
            path.add(out.end());
            assertTrue(path.size() < fabric.switches().size(), "forwarding loop");
        }
    }
}
