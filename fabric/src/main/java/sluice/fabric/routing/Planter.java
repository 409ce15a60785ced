package sluice.fabric.routing;

import static sluice.fabric.routing.SwitchGraph.NONE;

import java.util.Arrays;

/** Makes first routes, one destination after another: from each switch, the cheapest of the shortest paths that are allowed. */
final class Planter {
    private final SwitchGraph graph;
    private final Routes routes;
    private final boolean[] climbs;
    private final int[] next;
    private final int[] order;
    private final int[] depth;
    private final long[] cost;
    /** The only channel that a switch may take, or NONE. */
    private final int[] pinned;

    private Planter(SwitchGraph graph, Destinations destinations, boolean[] climbs) {
        this.graph = graph;
        this.climbs = climbs;
        routes = new Routes(graph, destinations);
        next = new int[graph.size()];
        order = new int[graph.size()];
        depth = new int[graph.size()];
        cost = new long[graph.size()];
        pinned = new int[graph.size()];
        Arrays.fill(pinned, NONE);
    }

    /** The least loaded paths that obey a hierarchy. They make no credit loop. */
    static Routes upDown(SwitchGraph graph, Destinations destinations, Hierarchy hierarchy) {
        var planter = new Planter(graph, destinations, hierarchy.climbs);
        for (int destination = 0; destination < destinations.count(); destination++) {
            int home = destinations.home(destination);
            if (!planter.spread(home, false)) planter.spreadThrough(hierarchy.root, home);
            planter.routes.plant(destination, planter.next, planter.order);
        }
        return planter.routes;
    }

    /** The least loaded of all shortest paths. They may make a credit loop. */
    static Routes shortest(SwitchGraph graph, Destinations destinations) {
        var planter = new Planter(graph, destinations, new boolean[graph.channels()]);
        for (int destination = 0; destination < destinations.count(); destination++) {
            planter.spread(destinations.home(destination), false);
            planter.routes.plant(destination, planter.next, planter.order);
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

    /**
     * A switch is stranded when all its ways down lead to switches that chose to climb. Once the root has a way down, none is, since
     * any other switch can climb.
     */
    private void spreadThrough(int root, int home) {
        spread(home, true);
        for (int s = root; s != home; s = graph.head[next[s]]) pinned[s] = next[s];
        if (!spread(home, false)) throw new IllegalStateException("a hierarchy left a switch without a route");
        Arrays.fill(pinned, NONE);
    }

    /** Grows a tree outwards from a switch. True if it reaches all. */
    private boolean spread(int home, boolean descentsOnly) {
        Arrays.fill(depth, Integer.MAX_VALUE);
        depth[home] = 0;
        cost[home] = 0;
        next[home] = NONE;
        order[0] = home;
        int found = 1;
        for (int i = 0; i < found; i++) {
            int s = order[i];
            if (found == order.length && depth[s] == depth[order[found - 1]]) break;
            found = offer(s, found, !descentsOnly, s == home || !climbs[next[s]]);
        }
        return found == order.length;
    }

    /** Offers the path of a switch to its neighbours. Returns how many switches have one then. */
    private int offer(int s, int found, boolean toClimbers, boolean toDescenders) {
        int further = depth[s] + 1;
        for (int c = graph.first[s], end = graph.first[s + 1]; c < end; c++) {
            int neighbour = graph.head[c];
            if (depth[neighbour] < further) continue;
            int in = graph.reverse[c];
            long total = cost[s] + routes.load[in];
            if (depth[neighbour] == further && total >= cost[neighbour]) continue;
            if (!(climbs[in] ? toClimbers : toDescenders) || (pinned[neighbour] != NONE && pinned[neighbour] != in))
                continue;
            if (depth[neighbour] > further) order[found++] = neighbour;
            depth[neighbour] = further;
            cost[neighbour] = total;
            next[neighbour] = in;
        }
        return found;
    }
}
