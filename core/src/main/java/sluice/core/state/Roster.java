package sluice.core.state;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.event.EditedPartitions;
import sluice.model.fabric.FabricView;
import sluice.model.node.ExtraNode;
import sluice.model.node.NodeEdit;

/** Works out the configuration that is in force: the files', with the nodes that they do not name, scontrol's edits and the fabric. */
public final class Roster {
    private Roster() {}

    static ClusterConfig compose(ClusterConfig files, @Nullable EditedPartitions edits, Registry registry) {
        ClusterConfig config = withNodesAndEdits(files, edits, registry);
        FabricView fabric = registry.get(FabricView.class, FabricView.KEY);
        return fabric == null ? config : LiveTopology.over(config, fabric.tree());
    }

    private static ClusterConfig withNodesAndEdits(
            ClusterConfig files, @Nullable EditedPartitions edits, Registry registry) {
        List<ExtraNode> extras = registry.all(ExtraNode.class);
        if (edits == null && extras.isEmpty() && registry.all(NodeEdit.class).isEmpty()) return files;
        var nodes = new ArrayList<>(files.nodes());
        nodes.replaceAll(node -> edited(node, registry));
        Set<String> inService = nodes.stream().map(NodeConfig::name).collect(Collectors.toCollection(HashSet::new));
        var dynamic = new ArrayList<NodeConfig>();
        var gresTypes = new LinkedHashSet<>(files.gresTypes());
        for (ExtraNode extra : inOrder(extras)) {
            if (extra.config() == null || inService.contains(extra.name())) continue;
            NodeConfig node = edited(extra.config(), registry);
            nodes.add(node);
            node.gres().forEach(gres -> gresTypes.add(gres.name()));
            if (extra.source() == ExtraNode.Source.RETIRED) continue;
            dynamic.add(node);
            inService.add(node.name());
        }
        List<Partition> partitions = edits == null
                ? admit(files.partitions(), dynamic)
                : edits.edited().stream()
                        .map(each -> each.withNodes(each.nodes().stream()
                                .filter(inService::contains)
                                .toList()))
                        .toList();
        return files.with()
                .nodes(nodes)
                .partitions(partitions)
                .gresTypes(gresTypes)
                .build();
    }

    /** Puts each node into the partitions that ask for all nodes or for one of its features, else into the default one. */
    public static List<Partition> admit(List<Partition> partitions, List<NodeConfig> newcomers) {
        var members = new LinkedHashMap<String, Set<String>>();
        partitions.forEach(partition -> members.put(partition.name(), new LinkedHashSet<>(partition.nodes())));
        for (NodeConfig node : newcomers) {
            List<Partition> homes =
                    partitions.stream().filter(each -> each.takesIn(node)).toList();
            if (homes.isEmpty())
                homes = partitions.stream().filter(Partition::isDefault).toList();
            homes.forEach(
                    home -> Objects.requireNonNull(members.get(home.name())).add(node.name()));
        }
        return partitions.stream()
                .map(each -> each.withNodes(List.copyOf(Objects.requireNonNull(members.get(each.name())))))
                .toList();
    }

    private static NodeConfig edited(NodeConfig node, Registry registry) {
        NodeEdit edit = registry.get(NodeEdit.class, node.name());
        return edit == null ? node : edit.applyTo(node);
    }

    /** Shorter names first, so that n2 comes before n10 and host lists fold. */
    private static List<ExtraNode> inOrder(List<ExtraNode> extras) {
        return extras.stream()
                .sorted(Comparator.comparing(Roster::stem)
                        .thenComparingInt(extra -> extra.name().length())
                        .thenComparing(ExtraNode::name))
                .toList();
    }

    private static String stem(ExtraNode extra) {
        int end = extra.name().length();
        while (end > 0 && Character.isDigit(extra.name().charAt(end - 1))) end--;
        return extra.name().substring(0, end);
    }
}
