package sluice.fabric.routing;

import java.util.Arrays;
import java.util.function.DoubleSupplier;

/**
 * How much traffic between hosts each turn would carry if it were spread over all shortest paths, and from that a hierarchy that
 * forbids little of it. This finds the levels of a tree however uneven or damaged, and needs no tree.
 */
final class Transit {
    private final SwitchGraph graph;
    /** For each channel, what arrives by its reverse and leaves by each channel of the same switch. */
    private final float[][] traffic;

    Transit(SwitchGraph graph) {
        this.graph = graph;
        traffic = new float[graph.channels()][];
        for (int c = 0; c < traffic.length; c++) traffic[c] = new float[graph.degree(graph.tail[c])];
        var distance = new int[graph.size()];
        var flow = new float[graph.channels()];
        var exits = new int[ForwardingTables.NO_PORT];
        for (int target = 0; target < graph.size(); target++) {
            if (graph.hosts[target] == 0) continue;
            int[] order = graph.breadthFirst(target, distance);
            for (int i = order.length - 1; i > 0; i--) spread(order[i], graph.hosts[target], distance, flow, exits);
        }
    }

    /** Shares what a switch sends and receives for one target among its channels towards that target. */
    private void spread(int s, int targetHosts, int[] distance, float[] flow, int[] exits) {
        int first = graph.first[s];
        int count = 0;
        for (int c = first; c < graph.first[s + 1]; c++) if (distance[graph.head[c]] < distance[s]) exits[count++] = c;
        float share = (float) graph.hosts[s] * targetHosts / count;
        for (int c = first; c < graph.first[s + 1]; c++) {
            if (distance[graph.head[c]] <= distance[s]) continue;
            float part = flow[graph.reverse[c]] / count;
            if (part == 0) continue;
            share += part;
            for (int i = 0; i < count; i++) traffic[c][exits[i] - first] += part;
        }
        for (int i = 0; i < count; i++) flow[exits[i]] = share;
    }

    /**
     * Builds a hierarchy from the bottom. Putting a switch below all that remain forbids the turns through it between them, so the
     * next to go is the one where those carry least, among those without which the rest stay connected.
     *
     * @param bias gives each switch a factor on its cost, for variety
     */
    Hierarchy hierarchy(DoubleSupplier bias) {
        var factor = new double[graph.size()];
        Arrays.setAll(factor, _ -> bias.getAsDouble());
        var gone = new boolean[graph.size()];
        var cost = new double[graph.size()];
        Arrays.setAll(cost, s -> factor[s] * trafficAmongRest(s, gone));
        var order = new int[graph.size()];
        for (int place = order.length - 1; place >= 0; place--) {
            int s = cheapest(cost, gone);
            for (; holdsRestTogether(s, gone); s = cheapest(cost, gone)) cost[s] = Double.POSITIVE_INFINITY;
            order[place] = s;
            gone[s] = true;
            for (int c = graph.first[s]; c < graph.first[s + 1]; c++) {
                int neighbour = graph.head[c];
                if (!gone[neighbour]) cost[neighbour] = factor[neighbour] * trafficAmongRest(neighbour, gone);
            }
        }
        return new Hierarchy(graph, order);
    }

    private static int cheapest(double[] cost, boolean[] gone) {
        int best = SwitchGraph.NONE;
        for (int s = 0; s < cost.length; s++)
            if (!gone[s] && (best == SwitchGraph.NONE || cost[s] <= cost[best])) best = s;
        return best;
    }

    private double trafficAmongRest(int s, boolean[] gone) {
        int first = graph.first[s];
        double sum = 0;
        for (int c = first; c < graph.first[s + 1]; c++) {
            if (gone[graph.head[c]]) continue;
            for (int i = 0; i < traffic[c].length; i++) if (!gone[graph.head[first + i]]) sum += traffic[c][i];
        }
        return sum;
    }

    /** Searches from one remaining neighbour of a switch for the others, without passing through it. */
    private boolean holdsRestTogether(int s, boolean[] gone) {
        var sought = new boolean[graph.size()];
        var queue = new int[graph.size()];
        int missing = -1;
        for (int c = graph.first[s]; c < graph.first[s + 1]; c++) {
            if (gone[graph.head[c]] || sought[graph.head[c]]) continue;
            sought[graph.head[c]] = true;
            queue[0] = graph.head[c];
            missing++;
        }
        boolean[] closed = gone.clone();
        closed[s] = true;
        closed[queue[0]] = true;
        for (int next = 0, found = 1; next < found && missing > 0; next++) {
            for (int c = graph.first[queue[next]]; c < graph.first[queue[next] + 1]; c++) {
                int reached = graph.head[c];
                if (closed[reached]) continue;
                closed[reached] = true;
                queue[found++] = reached;
                if (sought[reached]) missing--;
            }
        }
        return missing > 0;
    }
}
