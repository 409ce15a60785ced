package sluice.fabric.routing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.routing.Destinations.Address;

/**
 * The ways to route a fabric. Each gives tables by which every LID is reached from every connected switch, with no credit loop on one
 * virtual lane, or else refuses. The same cables, GUIDs, LIDs and previous tables always give the same result.
 */
public enum Engine {
    /** Seeks the lowest largest load on any topology, and changes little of the previous tables where that costs no balance. */
    BALANCED,
    /** Up/down routing in one pass, with levels that it finds itself. */
    UPDN;

    public static final Engine DEFAULT = BALANCED;

    public static Optional<Engine> named(String name) {
        return Arrays.stream(values())
                .filter(engine -> engine.toString().equals(name))
                .findFirst();
    }

    public static List<String> names() {
        return Arrays.stream(values()).map(Engine::toString).toList();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    public ForwardingTables route(Fabric fabric) throws Unroutable {
        return route(fabric, ForwardingTables.NONE);
    }

    /** Routes the LIDs that the fabric's ports have. A port whose LID is 0 gets no entry. */
    public ForwardingTables route(Fabric fabric, ForwardingTables previous) throws Unroutable {
        int topLid = 0;
        for (Device device : fabric.devices()) {
            for (Port port : device.ports()) topLid = Math.max(topLid, Destinations.topLidOf(port));
        }
        var tables = new HashMap<Guid, byte[]>();
        var treePorts = new HashMap<Guid, List<Integer>>();
        for (SwitchGraph graph : SwitchGraph.partsOf(fabric)) {
            var destinations = new Destinations(fabric, graph);
            Plan plan = plan(graph, destinations, previous);
            var rows = new byte[graph.size()][];
            var tree = new ArrayList<List<Integer>>();
            for (int s = 0; s < graph.size(); s++) {
                rows[s] = tableOf(s, plan.routes(), topLid);
                tree.add(plan.tree().portsOf(s));
                tables.put(graph.guid(s), rows[s]);
                treePorts.put(graph.guid(s), tree.get(s));
            }
            Audit.check(graph, destinations, rows, tree);
        }
        return new ForwardingTables(topLid, tables, treePorts);
    }

    private Plan plan(SwitchGraph graph, Destinations destinations, ForwardingTables previous) {
        return switch (this) {
            case BALANCED -> new Contest(graph, destinations).winner(previous);
            case UPDN -> Plan.upDown(graph, destinations, new Transit(graph).hierarchy(() -> 1));
        };
    }

    private static byte[] tableOf(int s, Routes routes, int topLid) {
        byte[] table = ForwardingTables.blank(topLid);
        for (Address address : routes.destinations.addresses()) {
            int channel = routes.next(s, address.destination());
            table[address.lid()] =
                    (byte) (channel == SwitchGraph.NONE ? address.lastPort() : routes.graph.port[channel]);
        }
        return table;
    }
}
