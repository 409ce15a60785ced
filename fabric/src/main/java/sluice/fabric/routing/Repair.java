package sluice.fabric.routing;

import static sluice.fabric.routing.SwitchGraph.NONE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** Makes a plan from earlier tables: every route that still arrives is kept, and the other switches are joined to those routes. */
final class Repair {
    private final SwitchGraph graph;
    private final byte[][] tables;

    private Repair(SwitchGraph graph, ForwardingTables previous) {
        this.graph = graph;
        tables = new byte[graph.size()][];
        Arrays.setAll(tables, s -> previous.of(graph.guid(s)));
    }

    /** Empty if no way is found to complete them without a credit loop. */
    static Optional<Plan> of(ForwardingTables previous, SwitchGraph graph, Destinations destinations) {
        var repair = new Repair(graph, previous);
        var routes = new Routes(graph, destinations);
        var damaged = new LinkedHashMap<Integer, int[]>();
        var order = new int[graph.size()];
        for (int destination = 0; destination < destinations.count(); destination++) {
            var kept = new int[graph.size()];
            order[0] = destinations.home(destination);
            if (repair.keep(destinations.lid(destination), kept, order)) routes.plant(destination, kept, order);
            else damaged.put(destination, kept);
        }
        var turns = Turns.of(routes);
        for (int[] kept : damaged.values()) {
            for (int in : kept) if (in != NONE) turns.add(in, kept[graph.head[in]]);
        }
        if (!turns.sort()) return Optional.empty();
        Optional<SpanningTree> tree = SpanningTree.within(graph, turns, repair.treeOf(previous));
        var planter = new Planter(routes);
        for (var entry : damaged.entrySet()) {
            int[] kept = entry.getValue();
            Planter.Rule rule =
                    (in, out) -> kept[graph.tail[in]] == NONE ? turns.admit(in, out) : kept[graph.tail[in]] == in;
            if (!planter.plant(entry.getKey(), rule)) return Optional.empty();
        }
        return tree.map(found -> new Plan(routes, turns, found));
    }

    /** Fills in the channel of each switch from which a LID still reaches order[0], and the order of those. True if that is all. */
    private boolean keep(int lid, int[] kept, int[] order) {
        Arrays.fill(kept, NONE);
        var firstFeeder = new int[graph.size()];
        var nextFeeder = new int[graph.size()];
        Arrays.fill(firstFeeder, NONE);
        for (int s = 0; s < graph.size(); s++) {
            int channel = s == order[0] ? NONE : channelFor(s, lid);
            if (channel == NONE) continue;
            nextFeeder[s] = firstFeeder[graph.head[channel]];
            firstFeeder[graph.head[channel]] = s;
        }
        int found = 1;
        for (int i = 0; i < found; i++) {
            for (int s = firstFeeder[order[i]]; s != NONE; s = nextFeeder[s]) {
                kept[s] = channelFor(s, lid);
                order[found++] = s;
            }
        }
        return found == order.length;
    }

    private int channelFor(int s, int lid) {
        return lid < tables[s].length ? graph.channelAt(s, tables[s][lid] & 0xFF) : NONE;
    }

    private List<Integer> treeOf(ForwardingTables previous) {
        var channels = new ArrayList<Integer>();
        for (int s = 0; s < graph.size(); s++) {
            for (int port : previous.treePorts(graph.guid(s))) {
                if (graph.channelAt(s, port) != NONE) channels.add(graph.channelAt(s, port));
            }
        }
        return channels;
    }
}
