package sluice.fabric.routing;

import java.util.ArrayList;
import java.util.List;

/**
 * The rule known as up/down. Switches stand in an order in which each but the root has an earlier neighbour, and a channel towards
 * an earlier switch climbs. Routes that never climb after descending make no cycle, and they exist between any two switches.
 */
final class Hierarchy {
    final int root;
    /** A climbing channel from each switch but the root: a spanning tree on which every turn obeys the rule. */
    final List<Integer> tree = new ArrayList<>();

    private final boolean[] climbs;

    Hierarchy(SwitchGraph graph, int[] order) {
        root = order[0];
        climbs = new boolean[graph.channels()];
        var placed = new boolean[graph.size()];
        var depth = new int[graph.size()];
        for (int s : order) {
            int parent = SwitchGraph.NONE;
            for (int c = graph.first[s]; c < graph.first[s + 1]; c++) {
                climbs[c] = placed[graph.head[c]];
                if (climbs[c] && (parent == SwitchGraph.NONE || depth[graph.head[c]] < depth[graph.head[parent]]))
                    parent = c;
            }
            placed[s] = true;
            if (s == root) continue;
            depth[s] = depth[graph.head[parent]] + 1;
            tree.add(parent);
        }
    }

    boolean climbs(int channel) {
        return climbs[channel];
    }

    boolean permits(int in, int out) {
        return out == SwitchGraph.NONE || climbs[in] || !climbs[out];
    }

    /** By distance from a root. In a fat tree, a leaf as the root leaves every shortest path between hosts open. */
    static Hierarchy around(SwitchGraph graph, int root) {
        return new Hierarchy(graph, graph.breadthFirst(root, new int[graph.size()]));
    }
}
