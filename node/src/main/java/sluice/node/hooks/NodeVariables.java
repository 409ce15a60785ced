package sluice.node.hooks;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import sluice.api.hook.Hook;

/**
 * The variables that every hook of a node has. With them it finds this cluster's commands.
 *
 * @param forced those that tell a command its cluster
 */
public record NodeVariables(Map<String, String> forced, Path commands) {
    /** In a new map. */
    Map<String, String> of(String node, String clusterName) {
        var variables = new LinkedHashMap<>(forced);
        variables.put("PATH", commands + ":" + Hook.SEARCH_PATH);
        variables.put("SLURMD_NODENAME", node);
        variables.put("SLURM_CLUSTER_NAME", clusterName);
        return variables;
    }
}
