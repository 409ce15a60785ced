package sluice.fabric.routing;

import static sluice.fabric.routing.SwitchGraph.NONE;

import java.util.Arrays;

/**
 * Makes first routes, one destination after another, as a tree of the shortest permitted paths. The tree grows from the destination,
 * and the least loaded branch takes every switch that it can reach. Letting each switch pick its own cheapest path looks fairer, but
 * scatters a destination over the planes of a fat tree, and the smallest fault then unbalances all of it.
 */
final class Planter {
    /** Is asked once for each step that is about to be taken. At the destination's switch, out is NONE. */
    interface Rule {
        boolean permits(int in, int out);
    }

    private static final int CHANNEL_BITS = 24;

    private final SwitchGraph graph;
    private final Routes routes;
    private final int[] next;
    private final int[] order;
    private final boolean[] reached;
    private final long[] branches = new long[ForwardingTables.NO_PORT];

    Planter(Routes routes) {
        this.routes = routes;
        graph = routes.graph;
        next = new int[graph.size()];
        order = new int[graph.size()];
        reached = new boolean[graph.size()];
    }

    /** Routes that obey a hierarchy, and so make no credit loop. */
    static Routes upDown(SwitchGraph graph, Destinations destinations, Hierarchy hierarchy) {
        var planter = new Planter(new Routes(graph, destinations));
        for (int destination = 0; destination < destinations.count(); destination++) {
            if (!planter.plant(destination, hierarchy::permits)) planter.plantBelowRoot(destination, hierarchy);
        }
        return planter.routes;
    }

    /** Shortest paths by the lowest port: dimension order, in a mesh or hypercube cabled regularly. They may make a credit loop. */
    static Routes byLowestPort(SwitchGraph graph, Destinations destinations) {
        var routes = new Routes(graph, destinations);
        var distance = new int[graph.size()];
        var next = new int[graph.size()];
        for (int destination = 0; destination < destinations.count(); destination++) {
            int[] order = graph.breadthFirst(destinations.home(destination), distance);
            for (int c = graph.channels() - 1; c >= 0; c--) {
                if (distance[graph.head[c]] < distance[graph.tail[c]]) next[graph.tail[c]] = c;
            }
            routes.plant(destination, next, order);
        }
        return routes;
    }

    /** False, with nothing planted, if the rule strands a switch. */
    boolean plant(int destination, Rule rule) {
        if (!grow(routes.destinations.home(destination), rule)) return false;
        routes.plant(destination, next, order);
        return true;
    }

    /**
     * A switch is stranded when all its ways down lead to switches that chose to climb. Once the root has a way down, none is, since
     * any other switch can climb.
     */
    private void plantBelowRoot(int destination, Hierarchy hierarchy) {
        int home = routes.destinations.home(destination);
        grow(home, (in, _) -> !hierarchy.climbs(in));
        var wayDown = new int[graph.size()];
        Arrays.fill(wayDown, NONE);
        for (int s = hierarchy.root; s != home; s = graph.head[next[s]]) wayDown[s] = next[s];
        Rule rule = (in, out) ->
                wayDown[graph.tail[in]] == NONE ? hierarchy.permits(in, out) : wayDown[graph.tail[in]] == in;
        if (!plant(destination, rule)) throw new IllegalStateException("a hierarchy left a switch without a route");
    }

    private boolean grow(int home, Rule rule) {
        Arrays.fill(reached, false);
        reached[home] = true;
        next[home] = NONE;
        order[0] = home;
        int found = 1;
        for (int i = 0; i < found && found < order.length; i++) {
            int count = sortBranches(order[i]);
            if (count > 0) found = take(count, found, next[order[i]], rule);
        }
        return found == order.length;
    }

    /** Lists the channels into a switch from those not yet reached, by their own load and that of the switch they leave. */
    private int sortBranches(int s) {
        int count = 0;
        for (int c = graph.first[s], end = graph.first[s + 1]; c < end; c++) {
            if (reached[graph.head[c]]) continue;
            int in = graph.reverse[c];
            branches[count++] = (routes.load[in] + routes.meanLoadFrom(graph.head[c])) << CHANNEL_BITS | in;
        }
        if (count > 1) Arrays.sort(branches, 0, count);
        return count;
    }

    private int take(int count, int foundBefore, int out, Rule rule) {
        int found = foundBefore;
        for (int i = 0; i < count; i++) {
            int in = (int) branches[i] & ((1 << CHANNEL_BITS) - 1);
            int s = graph.tail[in];
            if (reached[s] || !rule.permits(in, out)) continue;
            reached[s] = true;
            next[s] = in;
            order[found++] = s;
        }
        return found;
    }
}
