package sluice.node.launch;

import java.util.List;
import sluice.model.node.NodeOrder;
import sluice.model.step.Program;
import sluice.model.step.StepShare;
import sluice.model.step.StepSpec;

/** Where a node's tasks stand in their step, as the tasks see it: in a heterogeneous step, among all its components. */
record Position(List<String> nodes, List<Integer> tasksPerNode, int nodeIndex, int firstRank, StepShare share) {
    static Position of(NodeOrder.Launch launch) {
        List<StepShare> shares = launch.step().shares();
        List<String> nodes = launch.step().nodes();
        int index = nodes.indexOf(launch.node());
        StepSpec spec = launch.step().spec();
        Program.HetPlace het = spec == null ? null : spec.program().het();
        if (het != null) {
            return new Position(
                    het.allNodes(), het.tasksPerNode(), het.firstNode() + index, het.firstRank(), shares.get(index));
        }
        return new Position(
                nodes, shares.stream().map(share -> share.ranks().size()).toList(), index, 0, shares.get(index));
    }

    int taskCount() {
        return tasksPerNode.stream().mapToInt(Integer::intValue).sum();
    }

    /** What --label puts before a line of this task. */
    String label(int rank) {
        String number = Integer.toString(firstRank + rank);
        return " ".repeat(Math.max(0, Integer.toString(taskCount() - 1).length() - number.length())) + number + ": ";
    }
}
