package sluice.pmi;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The world that a step's tasks see, from one of its nodes. In a heterogeneous step, ranks and nodes are counted through all
 * the components, and a machine that serves two of them is two nodes.
 *
 * @param name the same on every node, as in {@code 12.0}
 * @param nodeOfRank for each rank, its node's index
 * @param node this node's index
 */
public record Layout(String name, List<Integer> nodeOfRank, int node) {
    public Layout {
        nodeOfRank = List.copyOf(nodeOfRank);
    }

    public int size() {
        return nodeOfRank.size();
    }

    public List<Integer> localRanks() {
        return IntStream.range(0, size())
                .filter(rank -> nodeOfRank.get(rank) == node)
                .boxed()
                .toList();
    }
}
