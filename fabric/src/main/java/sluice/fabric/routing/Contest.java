package sluice.fabric.routing;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * The default engine. As many first plans as the budget allows are balanced briefly, and the best of them at length. The previous
 * tables, repaired, win if they can be made as good. The budget is in steps and grows with the fabric; all work ends at once when a
 * plan cannot be bettered, as on an intact fat tree.
 */
final class Contest {
    private static final int MAX_ENTRANTS = 24;
    private static final int TOLERANCE_PERCENT = 5;
    /** In a tree, the shortest detour takes so many more cables. */
    private static final int DETOUR = 2;

    private static final long STEPS_PER_ROUTE_IF_SMALL = 8_000;
    private static final long MAX_STEPS_IF_SMALL = 30_000_000;
    private static final long STEPS_PER_ROUTE = 8;

    private final SwitchGraph graph;
    private final Destinations destinations;
    private final long steps;
    private final Transit transit;
    private final SplittableRandom random = new SplittableRandom(1);

    Contest(SwitchGraph graph, Destinations destinations) {
        this.graph = graph;
        this.destinations = destinations;
        long routes = (long) graph.size() * destinations.hostCount();
        steps = Math.max(STEPS_PER_ROUTE * routes, Math.min(STEPS_PER_ROUTE_IF_SMALL * routes, MAX_STEPS_IF_SMALL));
        transit = new Transit(graph);
    }

    Plan winner(ForwardingTables previous) {
        Plan first = upDown(transit.hierarchy(() -> 1));
        int unbalanced = first.largestLoad();
        Plan fresh = bestOf(first);
        tryLongerPaths(fresh);
        if (previous.topLid() == 0) return fresh;
        int load = fresh.largestLoad();
        // A search's result varies a little by chance, which is no reason to rewrite every table.
        // An optimum must be matched, or a fat tree would not regain its balance when a cable returns.
        boolean optimal = load == unbalanced || load == graph.leastPossibleLoad();
        int goal = optimal ? load : load + tolerance(load);
        int longestPath = longestAllowed(fresh);
        return Repair.of(previous, graph, destinations)
                .filter(repaired -> repaired.routes().longestPlanted() <= longestPath + DETOUR)
                .filter(repaired -> new Balancer(repaired, longestPath).mend(goal, steps / 2))
                .orElse(fresh);
    }

    private Plan bestOf(Plan first) {
        int goal = graph.leastPossibleLoad();
        long stepsToPlant = 1 + (long) destinations.count() * graph.channels();
        int entrants = Math.clamp(steps / 4 / stepsToPlant, 1, MAX_ENTRANTS);
        Plan best = first;
        if (entrants > 1) balance(best, goal, steps / 2 / entrants);
        for (int number = 1; number < entrants && best.largestLoad() > goal; number++) {
            Optional<Plan> rival = rival(number);
            if (rival.isEmpty()) continue;
            balance(rival.get(), goal, steps / 2 / entrants);
            if (rival.get().largestLoad() < best.largestLoad()) best = rival.get();
        }
        balance(best, goal, entrants > 1 ? steps / 2 : steps);
        return best;
    }

    /** They are kept if they lower the largest load by the tolerance or more. */
    private void tryLongerPaths(Plan plan) {
        int worthwhile = plan.largestLoad() - tolerance(plan.largestLoad());
        int goal = graph.leastPossibleLoad();
        if (worthwhile < goal) return;
        new Balancer(plan, longestAllowed(plan) + DETOUR).annealIfItReaches(worthwhile, goal, steps / 6);
    }

    private static int tolerance(int load) {
        return (int) Math.ceil(load / 100.0 * TOLERANCE_PERCENT);
    }

    private Optional<Plan> rival(int number) {
        return switch (number) {
            case 1 -> Optional.of(upDown(Hierarchy.around(graph, 0)));
            case 2 -> Plan.of(Planter.byLowestPort(graph, destinations), List.of());
            default -> Optional.of(upDown(transit.hierarchy(() -> 1 + random.nextDouble())));
        };
    }

    private Plan upDown(Hierarchy hierarchy) {
        return Plan.upDown(graph, destinations, hierarchy);
    }

    private static void balance(Plan plan, int goal, long steps) {
        new Balancer(plan, longestAllowed(plan)).anneal(goal, steps);
    }

    private static int longestAllowed(Plan plan) {
        return plan.routes().longestPlanted() + 1;
    }
}
