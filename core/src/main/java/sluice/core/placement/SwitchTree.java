package sluice.core.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import sluice.model.config.Topology;

/**
 * The switches as placement needs them. A node belongs to the first switch of the lowest level that has it, which is its
 * leaf; the nodes that no switch has share a leaf of their own, with nothing above it.
 */
final class SwitchTree {
    private final int[] leafOf;
    /** By the number of the leaf; the first is that of the nodes that no switch has. */
    private final List<String> names = new ArrayList<>(List.of(""));

    private final Map<String, String> parents = new HashMap<>();
    private final List<List<int[]>> levels;

    SwitchTree(Topology topology, NodeTable table) {
        var byLevel = new TreeMap<Integer, List<Topology.Switch>>();
        byLevel.put(0, new ArrayList<>());
        for (Topology.Switch each : topology.switches())
            byLevel.computeIfAbsent(each.level(), _ -> new ArrayList<>()).add(each);
        leafOf = new int[table.size()];
        for (List<Topology.Switch> level : byLevel.values()) {
            for (Topology.Switch each : level) {
                int leaf = names.size();
                names.add(each.name());
                each.children().forEach(child -> parents.putIfAbsent(child, each.name()));
                for (int position : positions(each, table)) if (leafOf[position] == 0) leafOf[position] = leaf;
            }
        }
        levels = new ArrayList<>();
        for (List<Topology.Switch> level : byLevel.values())
            levels.add(new ArrayList<>(
                    level.stream().map(each -> leavesOf(each, table)).toList()));
        levels.getFirst().add(new int[] {0});
    }

    int leaves() {
        return names.size();
    }

    int leafOf(int position) {
        return leafOf[position];
    }

    /** From the top down. Of several parents, the first of the lowest is taken. */
    List<String> above(int position) {
        var path = new ArrayList<String>();
        for (String name = leafOf[position] == 0 ? null : names.get(leafOf[position]);
                name != null;
                name = parents.get(name)) path.addFirst(name);
        return List.copyOf(path);
    }

    /** Lowest first; each switch as the leaves beneath it. */
    List<List<int[]>> levels() {
        return levels;
    }

    private int[] leavesOf(Topology.Switch top, NodeTable table) {
        return Arrays.stream(positions(top, table)).map(this::leafOf).distinct().toArray();
    }

    private static int[] positions(Topology.Switch top, NodeTable table) {
        return top.nodes().stream()
                .mapToInt(table::position)
                .filter(position -> position >= 0)
                .toArray();
    }
}
