package sluice.fabric.routing;

import static sluice.fabric.routing.SwitchGraph.NONE;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Lowers a plan's largest load by moves on its busiest channels, in one run. Effort is counted in steps, never in time, and the plan
 * is left as the best that was seen.
 */
final class Balancer {
    /** One stage each: loads are priced at their power 2^n. Low powers spread the bulk, high ones shave the peak. */
    private static final int[] SHARPNESS = {2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 7};

    private static final int COLD_STAGES = 2;
    private static final int MENDING_SHARPNESS = 5;
    private static final int ROUNDS_TO_REMEMBER_REFUSALS = 16;

    private final Plan plan;
    private final Routes routes;
    private final Detours detours;
    private final SplittableRandom random = new SplittableRandom(1);
    private final int[] busiest;
    private final long searchedBefore;
    /** Pairs of a host and a channel: the way back to the best plan. */
    private int[] undo = new int[1024];

    private int undoLength;
    private int best;
    private int largest;
    private long rounds;
    private long work;

    /** No path between hosts is made longer than the given number of channels. */
    Balancer(Plan plan, int longestPath) {
        this.plan = plan;
        routes = plan.routes();
        detours = new Detours(plan, longestPath, random);
        busiest = new int[routes.load.length];
        searchedBefore = plan.turns().work();
        largest = plan.largestLoad();
        best = largest;
    }

    /** Simulated annealing, until the largest load is down to the goal or the steps are spent. */
    void anneal(int goal, long steps) {
        for (int stage = 0; stage < SHARPNESS.length; stage++) {
            double temperature = Math.max(0.0, SHARPNESS.length - COLD_STAGES - stage) / SHARPNESS.length;
            for (long end = spent() + steps / SHARPNESS.length; spent() < end && largest > goal; ) {
                detours.setPrices(largest, SHARPNESS[stage], temperature);
                round(busyThreshold(), true);
            }
        }
        plan.undo(undo, undoLength);
    }

    /** Anneals, but leaves the plan as it was unless its largest load falls to the given one. */
    void annealIfItReaches(int worthwhile, int goal, long steps) {
        best = worthwhile;
        anneal(goal, steps);
    }

    /** Changes few entries: it only relieves channels that are above the goal. True if it reaches the goal. */
    boolean mend(int goal, long steps) {
        while (spent() < steps && largest > goal) {
            detours.setPrices(largest, MENDING_SHARPNESS, 0);
            round(goal + 1, false);
        }
        return largest <= goal;
    }

    private long spent() {
        return work + detours.work() + plan.turns().work() - searchedBefore;
    }

    /** By turns the top tenth and the top half of the span from the mean load to the largest. */
    private int busyThreshold() {
        long sum = 0;
        for (int load : routes.load) sum += load;
        return largest - (int) (largest - sum / busiest.length) / (rounds % 2 == 0 ? 10 : 2);
    }

    /** When exploring, some moves are tried anywhere, which makes room and takes back needless detours. */
    private void round(int threshold, boolean exploring) {
        if (rounds++ % ROUNDS_TO_REMEMBER_REFUSALS == 0) plan.turns().forgetRefusals();
        int count = 0;
        for (int c = 0; c < busiest.length; c++) if (routes.load[c] >= threshold) busiest[count++] = c;
        for (int i = 0; i < 8 + busiest.length / 32; i++) {
            // Searching for cycles can be far dearer than all else, so it gets a third of the steps at most.
            plan.turns().allow(searchedBefore + (work + detours.work()) / 2);
            int channel = busiest[random.nextInt(count)];
            if (exploring && i % 4 == 0) relieve(random.nextInt(busiest.length));
            else if (exploring || routes.load[channel] >= threshold) relieve(channel);
        }
        work += busiest.length / 2;
        largest = routes.largestLoad();
        if (largest <= best) {
            best = largest;
            undoLength = 0;
        }
    }

    /** Follows some host's packets from a channel back towards a sender, until a switch on the way can do better. */
    private void relieve(int channel) {
        int hosts = routes.destinations.hostCount();
        int host = routes.hostUsing(channel, random.nextInt(hosts));
        work += 8 + hosts / 64;
        if (host == NONE) return;
        for (int s = routes.graph.tail[channel]; s != NONE && !move(host, s); ) s = someFeeder(host, s);
    }

    private int someFeeder(int host, int s) {
        SwitchGraph graph = routes.graph;
        int degree = graph.degree(s);
        for (int i = 0, start = random.nextInt(degree); i < degree; i++) {
            int c = graph.first[s] + (start + i) % degree;
            work++;
            if (routes.carries(graph.reverse[c], host)) return graph.head[c];
        }
        return NONE;
    }

    private boolean move(int host, int s) {
        int old = routes.next(s, host);
        int chosen = detours.cheapest(host, s);
        if (chosen == NONE) return false;
        work += 2L * routes.graph.degree(s) + 16;
        if (!plan.redirect(host, chosen)) return false;
        if (undoLength == undo.length) undo = Arrays.copyOf(undo, 2 * undoLength);
        undo[undoLength++] = host;
        undo[undoLength++] = old;
        return true;
    }
}
