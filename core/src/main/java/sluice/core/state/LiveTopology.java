package sluice.core.state;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Topology;
import sluice.model.fabric.FabricView;
import sluice.model.fabric.HostKeys;

/** The fabric's tree, cut down to the cluster's nodes. */
final class LiveTopology {
    private record Resolved(int level, BitSet positions) {}

    private LiveTopology() {}

    /** A fabric that has none of the nodes leaves the files' topology in force. */
    static ClusterConfig over(ClusterConfig config, List<FabricView.Branch> tree) {
        Map<String, BitSet> ownNodes = nodesByBranch(config.nodes(), tree);
        var resolved = new HashMap<String, Resolved>();
        var namesOf = new HashMap<BitSet, List<String>>(); // Spines have the same nodes, and share one list.
        var switches = new ArrayList<Topology.Switch>();
        for (FabricView.Branch branch : tree) {
            BitSet positions = ownNodes.getOrDefault(branch.name(), new BitSet());
            var children = new ArrayList<String>();
            int level = 0;
            for (String name : branch.children()) {
                Resolved child = resolved.get(name);
                if (child == null) continue;
                children.add(name);
                positions.or(child.positions());
                level = Math.max(level, child.level() + 1);
            }
            if (positions.isEmpty() || resolved.putIfAbsent(branch.name(), new Resolved(level, positions)) != null)
                continue;
            List<String> nodes = namesOf.computeIfAbsent(
                    positions,
                    _ -> positions.stream()
                            .mapToObj(at -> config.nodes().get(at).name())
                            .toList());
            switches.add(new Topology.Switch(branch.name(), level, nodes, List.copyOf(children)));
        }
        return switches.isEmpty() ? config : config.withTopology(new Topology(switches));
    }

    private static Map<String, BitSet> nodesByBranch(List<NodeConfig> nodes, List<FabricView.Branch> tree) {
        var branchOfHost = new HashMap<String, String>();
        tree.forEach(
                branch -> branch.hosts().forEach(host -> branchOfHost.putIfAbsent(HostKeys.of(host), branch.name())));
        var byBranch = new HashMap<String, BitSet>();
        for (int at = 0; at < nodes.size(); at++) {
            String branch = HostKeys.find(nodes.get(at), branchOfHost::get);
            if (branch != null)
                byBranch.computeIfAbsent(branch, _ -> new BitSet()).set(at);
        }
        return byBranch;
    }
}
