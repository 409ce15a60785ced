package sluice.model.step;

import java.util.List;
import sluice.model.resource.NodeShare;

/** A step's part on one node, and the ranks that run there, in the order of their local ids. */
public record StepShare(NodeShare resources, List<Integer> ranks) {
    public String node() {
        return resources.node();
    }
}
