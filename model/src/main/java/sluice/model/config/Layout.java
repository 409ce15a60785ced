package sluice.model.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sluice.model.config.ConfLine.Setting;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** The nodes, node sets and partitions of a slurm.conf, as its lines define them one by one. */
final class Layout {
    private static final String DEFAULT = "DEFAULT";
    private static final String ALL = "ALL";

    /** A node that has one of the features belongs, even if it joins later. */
    private record NodeSet(List<String> nodes, List<String> features, boolean all) {}

    private final Map<String, NodeConfig> nodes = new LinkedHashMap<>();
    private final Map<String, NodeSet> nodeSets = new HashMap<>();
    private final Map<String, Partition> partitions = new LinkedHashMap<>();
    private final Findings findings;
    private NodeLine nodeDefaults = NodeLine.DEFAULTS;
    private Partition partitionDefaults = Partition.named(DEFAULT);

    /** A line that may have defined nodes was lost, so that an unknown name is no further mistake. */
    private boolean incomplete;

    Layout(Findings findings) {
        this.findings = findings;
        this.incomplete = findings.hasErrors();
    }

    /** By name, in the order of the file. Changes to it are kept. */
    Map<String, NodeConfig> nodes() {
        return nodes;
    }

    List<Partition> partitions() {
        return List.copyOf(partitions.values());
    }

    void addNodes(ConfLine line) {
        NodeLine described = NodeLine.TABLE.read(nodeDefaults, line.rest(), findings);
        if (line.rest().stream().anyMatch(setting -> setting.value().contains(NodeLine.NOT_CONSUMED))) {
            findings.unsupported("no_consume", KeyTable.notSupported("no_consume"));
        }
        if (line.head().value().equalsIgnoreCase(DEFAULT)) {
            nodeDefaults = described;
            return;
        }
        boolean before = incomplete;
        incomplete = true;
        List<String> names = HostList.expand(name(line));
        Values.checkRoom(nodes.size() + names.size(), SlurmConf.MAX_NODES, "nodes");
        for (NodeConfig node : described.nodes(names, findings)) {
            if (nodes.putIfAbsent(node.name(), node) != null) throw Values.definedTwice("node", node.name());
        }
        incomplete = before;
    }

    void takeDown(ConfLine line) {
        NodeLine down = NodeLine.TABLE.read(NodeLine.DEFAULTS.withState("DOWN"), line.rest(), findings);
        for (String name : members(HostList.expand(line.head().value())))
            nodes.computeIfPresent(name, (_, node) -> node.withDrainReason(down.drainReason()));
    }

    void addNodeSet(ConfLine line) {
        String name = name(line);
        var members = new ArrayList<String>();
        var features = new ArrayList<String>();
        for (Setting setting : line.rest()) {
            if (setting.key().equalsIgnoreCase("Nodes")) {
                findings.attempt(line.place(), () -> members.addAll(members(HostList.expand(setting.value()))));
            } else if (setting.key().equalsIgnoreCase("Feature")) {
                features.add(setting.value());
            } else {
                findings.warn(Excerpt.of(setting.key()) + " is not a key of a node set.", "Give Nodes or Feature.");
            }
        }
        boolean all = line.rest().stream()
                .anyMatch(setting -> setting.key().equalsIgnoreCase("Nodes") && meansAll(setting.value()));
        for (NodeConfig node : nodes.values()) {
            if (!Collections.disjoint(node.features(), features)) members.add(node.name());
        }
        if (nodes.containsKey(name) || nodeSets.containsKey(name)) throw Values.definedTwice("name", name);
        Values.checkRoom(nodeSets.size() + 1, SlurmConf.MAX_GROUPS, "node sets");
        nodeSets.put(name, new NodeSet(members, features, all));
    }

    void addPartition(ConfLine line) {
        String name = name(line);
        Partition partition = PartitionKeys.TABLE.read(partitionDefaults.withName(name), line.rest(), findings);
        if (name.equalsIgnoreCase(DEFAULT)) {
            partitionDefaults = partition;
            return;
        }
        if (partitions.containsKey(name)) throw Values.definedTwice("partition", name);
        Values.checkRoom(partitions.size() + 1, SlurmConf.MAX_GROUPS, "partitions");
        List<String> named = partition.nodes();
        List<NodeSet> sets = named.stream()
                .flatMap(each -> Stream.ofNullable(nodeSets.get(each)))
                .toList();
        Partition filled = partition
                .with()
                .nodes(members(named))
                .allNodes(
                        named.stream().anyMatch(this::meansAll) || sets.stream().anyMatch(NodeSet::all))
                .nodeFeatures(sets.stream()
                        .flatMap(set -> set.features().stream())
                        .distinct()
                        .toList())
                .build();
        if (filled.isDefault()) partitions.replaceAll((_, earlier) -> earlier.withIsDefault(false));
        partitions.put(name, filled);
    }

    /** The nodes that some names of nodes, node sets and ALL stand for, in the order of the file. */
    List<String> known(List<String> names) {
        var members = new HashSet<String>();
        for (String name : new HashSet<>(names)) {
            NodeSet set = nodeSets.get(name);
            if (set != null) members.addAll(set.nodes());
            else if (meansAll(name)) members.addAll(nodes.keySet());
            else members.add(name);
        }
        return nodes.keySet().stream().filter(members::contains).toList();
    }

    private List<String> members(List<String> names) {
        for (String name : names) {
            if (!incomplete && !nodes.containsKey(name) && !nodeSets.containsKey(name) && !meansAll(name))
                throw PartitionKeys.unknownNode(name);
        }
        return known(names);
    }

    private boolean meansAll(String name) {
        return name.equalsIgnoreCase(ALL) && !nodes.containsKey(name) && !nodeSets.containsKey(name);
    }

    private static String name(ConfLine line) {
        if (!line.head().value().isBlank()) return line.head().value();
        throw new Refused(Code.BAD_VALUE, line.head().key() + " has no name.", "Write one straight after the =.");
    }
}
