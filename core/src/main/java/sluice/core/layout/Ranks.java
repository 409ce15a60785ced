package sluice.core.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sluice.model.resource.Distribution;

/**
 * Deals ranks to nodes, in two stages as Slurm does: first how many tasks each node gets, then which. The caller has
 * checked that the tasks fit, and that there is one for each node.
 */
final class Ranks {
    private Ranks() {}

    /** The ranks of each room, rising. */
    static List<List<Integer>> deal(Demand demand, List<Room> rooms, int tasks) {
        return switch (demand.asked().distribution()) {
            case Distribution.Block(boolean packed) when packed -> inTurns(counts(demand, rooms, tasks, tasks), tasks);
            case Distribution.Default _, Distribution.Block _ -> inTurns(even(demand, rooms, tasks), tasks);
            case Distribution.Cyclic _ -> inTurns(even(demand, rooms, tasks), 1);
            case Distribution.Plane(int size) -> inTurns(counts(demand, rooms, tasks, size), size);
            case Distribution.Arbitrary(List<String> nodeOfRank) -> asListed(rooms, nodeOfRank);
        };
    }

    /** A step of the job's own size follows the job's plan, which its SLURM_TASKS_PER_NODE has announced. */
    private static int[] even(Demand demand, List<Room> rooms, int tasks) {
        int[] planned = rooms.stream().mapToInt(room -> room.whole().tasks()).toArray();
        boolean planFits = rooms.stream().allMatch(room -> {
            int count = room.whole().tasks();
            return count > 0 && count <= demand.capacity(room);
        });
        return planFits && Arrays.stream(planned).sum() == tasks ? planned : counts(demand, rooms, tasks, 1);
    }

    /** Every node gets one task. Then they fill up in turns, and are overcommitted only once all CPUs are taken. */
    private static int[] counts(Demand demand, List<Room> rooms, int tasks, int turnSize) {
        int[] counts = new int[rooms.size()];
        Arrays.fill(counts, 1);
        int[] capacities = rooms.stream().mapToInt(demand::capacity).toArray();
        int[] withCpus = new int[rooms.size()];
        Arrays.setAll(withCpus, i -> Math.min(capacities[i], demand.tasksWithCpus(rooms.get(i))));
        int left = fill(counts, new int[counts.length], withCpus, tasks - counts.length, turnSize);
        if (fill(counts, counts.clone(), capacities, left, turnSize) > 0)
            throw new IllegalStateException("the tasks do not fit");
        return counts;
    }

    /** Returns how many tasks are left over. Each turn lets a node rise {@code turnSize} further above {@code from}. */
    private static int fill(int[] counts, int[] from, int[] limits, int tasks, int turnSize) {
        int left = tasks;
        int highest = Arrays.stream(limits).max().orElse(0);
        for (long level = turnSize; left > 0 && level - turnSize < highest; level += turnSize) {
            for (int i = 0; i < counts.length; i++) {
                int more = Math.clamp(Math.min(from[i] + level, limits[i]) - counts[i], 0, left);
                counts[i] += more;
                left -= more;
            }
        }
        return left;
    }

    private static List<List<Integer>> inTurns(int[] counts, int turnSize) {
        var ranks = new ArrayList<List<Integer>>();
        for (int count : counts) ranks.add(new ArrayList<>(count));
        int tasks = Arrays.stream(counts).sum();
        int next = 0;
        while (next < tasks) {
            for (int i = 0; i < counts.length; i++) {
                List<Integer> own = ranks.get(i);
                for (int more = Math.min(turnSize, counts[i] - own.size()); more > 0; more--) own.add(next++);
            }
        }
        return ranks.stream().map(List::copyOf).toList();
    }

    private static List<List<Integer>> asListed(List<Room> rooms, List<String> nodeOfRank) {
        Map<String, List<Integer>> byNode =
                IntStream.range(0, nodeOfRank.size()).boxed().collect(Collectors.groupingBy(nodeOfRank::get));
        return rooms.stream()
                .map(room -> List.copyOf(byNode.getOrDefault(room.node(), List.of())))
                .toList();
    }
}
