package sluice.model.step;

import java.util.ArrayList;
import java.util.List;
import sluice.model.resource.NodeShare;

/** A step's part on one node, and the ranks that run there, in the order of their local ids. */
public record StepShare(NodeShare resources, List<Integer> ranks) {
    /** For each rank of steps that are counted one after the other, the index of its share among all of theirs. */
    public static List<Integer> nodeOfRank(List<List<StepShare>> steps) {
        List<Integer> nodes = new ArrayList<>();
        int node = 0;
        for (List<StepShare> shares : steps) {
            int firstRank = nodes.size();
            shares.forEach(share -> nodes.addAll(share.ranks()));
            for (StepShare share : shares) {
                for (int rank : share.ranks()) nodes.set(firstRank + rank, node);
                node++;
            }
        }
        return List.copyOf(nodes);
    }

    public String node() {
        return resources.node();
    }
}
