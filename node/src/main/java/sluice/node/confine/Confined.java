package sluice.node.confine;

import java.util.List;
import java.util.Map;
import sluice.node.protocol.Cell;
import sluice.node.spool.Claim;

/**
 * How one step is held, for its supervisor, its claim and its tasks' variables.
 *
 * @param closedFiles the devices that it cannot open
 */
public record Confined(
        Cell cell, Claim.Cpus cpus, Map<String, String> bindingVariables, NodeGpus gpus, List<String> closedFiles) {

    public boolean nodeHasGpus() {
        return gpus.count() > 0;
    }

    /** The variables that show a task these of the node's GPUs. */
    public Map<String, String> showing(List<Integer> shown) {
        return gpus.variables(shown, closedFiles);
    }

    /** In place of what an enclosing step has said. */
    public void describeBinding(Map<String, String> variables) {
        TaskBinder.VARIABLES.forEach(variables::remove);
        variables.putAll(bindingVariables);
    }
}
