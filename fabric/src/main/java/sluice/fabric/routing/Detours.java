package sluice.fabric.routing;

import static sluice.fabric.routing.SwitchGraph.NONE;

import java.util.SplittableRandom;

/**
 * Prices the other channels by which a switch could send one host's packets. A channel's price is a high power of its load, whose
 * sum stands in for the largest load, and a little for the load itself, which keeps paths short.
 */
final class Detours {
    /** What a packet pays on an idle channel, as a share of what it pays on the busiest. */
    private static final double TOLL = 0.02;
    /** Moves that change nothing are made: they lead across plateaus. This covers their rounding errors. */
    private static final double NEUTRAL = 1e-12;

    private final Turns turns;
    private final Routes routes;
    private final SwitchGraph graph;
    private final int longestPath;
    private final SplittableRandom random;
    /** For the switches whose mark is current: what leaving the present path as far as that switch would save. */
    private final double[] saving;

    private final long[] mark;
    private long marking;
    private double scale;
    private int sharpness;
    private double temperature;
    private long work;

    Detours(Plan plan, int longestPath, SplittableRandom random) {
        turns = plan.turns();
        routes = plan.routes();
        graph = routes.graph;
        this.longestPath = longestPath;
        this.random = random;
        saving = new double[graph.size()];
        mark = new long[graph.size()];
    }

    /** At a temperature of 1, a move is often made although it costs as much as unbalancing two of the busiest channels. */
    void setPrices(int largestLoad, int sharpness, double temperature) {
        scale = 1.0 / largestLoad;
        this.sharpness = sharpness;
        this.temperature = temperature;
    }

    long work() {
        return work;
    }

    /** The best other channel, or NONE if none is worth taking. */
    int cheapest(int host, int s) {
        int amount = routes.senders(s, host);
        int old = routes.next(s, host);
        double saved = markPath(host, old, amount);
        double unbalancing = Math.min(1, (1 << sharpness) * amount * scale) * amount * scale;
        double lowest = NEUTRAL + temperature * unbalancing * random.nextExponential();
        int chosen = NONE;
        int degree = graph.degree(s);
        for (int i = 0, start = random.nextInt(degree); i < degree; i++) {
            int c = graph.first[s] + (start + i) % degree;
            if (c == old || turns.isHopeless(c, routes.next(graph.head[c], host))) continue;
            double change = priceOfDetour(host, c, amount, lowest + saved);
            if (change < lowest && staysShort(host, c, old, change < 0)) {
                lowest = change;
                chosen = c;
            }
        }
        work += degree + 4;
        return chosen;
    }

    private double markPath(int host, int channel, int amount) {
        marking++;
        double saved = 0;
        for (int c = channel; c != NONE; c = routes.next(graph.head[c], host)) {
            saved += price(routes.load[c]) - price(routes.load[c] - amount);
            saving[graph.head[c]] = saved;
            mark[graph.head[c]] = marking;
        }
        return saved;
    }

    /** Follows a channel until it meets the marked path. Infinite if it comes back first, or costs more than the limit. */
    private double priceOfDetour(int host, int channel, int amount, double limit) {
        double added = 0;
        for (int c = channel;
                graph.head[c] != graph.tail[channel] && added < limit;
                c = routes.next(graph.head[c], host)) {
            work++;
            added += price(routes.load[c] + amount) - price(routes.load[c]);
            if (mark[graph.head[c]] == marking) return added - saving[graph.head[c]];
        }
        return Double.POSITIVE_INFINITY;
    }

    private double price(int load) {
        double share = load * scale;
        double power = share;
        for (int i = 0; i < sharpness; i++) power *= power;
        return power / (1 << sharpness) + TOLL * share;
    }

    /** A path grows only for a gain, never by the heat alone. */
    private boolean staysShort(int host, int channel, int old, boolean gains) {
        int length = routes.lengthFrom(channel, host);
        work += 2L * length;
        return length <= routes.lengthFrom(old, host)
                || (gains && !hasSenderBeyond(longestPath - length, host, graph.tail[channel]));
    }

    private boolean hasSenderBeyond(int distance, int host, int s) {
        if (distance < 0) return true;
        work += graph.degree(s);
        for (int c = graph.first[s]; c < graph.first[s + 1]; c++) {
            if (routes.carries(graph.reverse[c], host) && hasSenderBeyond(distance - 1, host, graph.head[c]))
                return true;
        }
        return false;
    }
}
