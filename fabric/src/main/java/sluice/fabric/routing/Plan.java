package sluice.fabric.routing;

import java.util.Arrays;
import java.util.Optional;

/**
 * Complete routes and a spanning tree for multicast, whose turns together make no credit loop. Every change keeps it so.
 *
 */
record Plan(Routes routes, Turns turns, SpanningTree tree) {
    /** Empty if the routes make a credit loop, or no tree is found that fits them. */
    static Optional<Plan> of(Routes routes, Iterable<Integer> preferredTree) {
        var turns = Turns.of(routes);
        if (!turns.sort()) return Optional.empty();
        return SpanningTree.within(routes.graph, turns, preferredTree).map(tree -> new Plan(routes, turns, tree));
    }

    static Plan upDown(SwitchGraph graph, Destinations destinations, Hierarchy hierarchy) {
        return of(Planter.upDown(graph, destinations, hierarchy), hierarchy.tree)
                .orElseThrow();
    }

    int largestLoad() {
        return routes.largestLoad();
    }

    /** Makes the switch that a channel leaves send a host's packets that way, unless its turns are not admitted. */
    boolean redirect(int host, int channel) {
        int[] feeders = feeders(host, routes.graph.tail[channel]);
        if (!turns.admit(channel, after(host, channel))) return false;
        for (int i = 0; i < feeders.length; i++) {
            if (turns.admit(feeders[i], channel)) continue;
            release(host, channel, feeders, i);
            return false;
        }
        switchOver(host, channel, feeders);
        return true;
    }

    /** Undoes redirections, last first. Each is given as a host and the channel that it had before. */
    void undo(int[] log, int length) {
        for (int i = length - 2; i >= 0; i -= 2) {
            int host = log[i];
            int channel = log[i + 1];
            int[] feeders = feeders(host, routes.graph.tail[channel]);
            turns.add(channel, after(host, channel));
            for (int feeder : feeders) turns.add(feeder, channel);
            switchOver(host, channel, feeders);
        }
        if (length > 0 && !turns.sort()) throw new IllegalStateException("routes that were free of loops now have one");
    }

    private void switchOver(int host, int channel, int[] feeders) {
        release(host, routes.next(routes.graph.tail[channel], host), feeders, feeders.length);
        routes.redirect(host, channel);
    }

    /** The channels by which a host's packets enter a switch. */
    private int[] feeders(int host, int s) {
        SwitchGraph graph = routes.graph;
        var feeders = new int[graph.degree(s)];
        int count = 0;
        for (int c = graph.first[s]; c < graph.first[s + 1]; c++) {
            if (routes.next(graph.head[c], host) == graph.reverse[c]) feeders[count++] = graph.reverse[c];
        }
        return Arrays.copyOf(feeders, count);
    }

    private void release(int host, int channel, int[] feeders, int count) {
        turns.release(channel, after(host, channel));
        for (int i = 0; i < count; i++) turns.release(feeders[i], channel);
    }

    private int after(int host, int channel) {
        return routes.next(routes.graph.head[channel], host);
    }
}
