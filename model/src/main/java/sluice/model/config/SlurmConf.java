package sluice.model.config;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import sluice.model.config.ConfLine.Setting;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.model.text.Spelling;
import sluice.model.text.Text;

/**
 * Reads slurm.conf, touching neither the disk nor the network. A mistake that leaves the cluster undefined is refused;
 * a key that is unknown, or would change results but is not supported, is a warning. Both start with the file and line.
 */
public final class SlurmConf {
    public static final int MAX_NODES = 100_000;

    /** For partitions, and again for node sets. */
    public static final int MAX_GROUPS = 1000;

    private static final String DEFAULT = "DEFAULT";
    private static final Set<String> PLAIN_SELECTION =
            Set.of("cr_cpu", "cr_cpu_memory", "cr_core", "cr_core_memory", "cr_memory", "cr_core_default_dist_block");

    /** Fetches the files of Include lines. A relative path has already been joined to the directory of slurm.conf. */
    @FunctionalInterface
    public interface Includes {
        byte[] read(String path) throws IOException;
    }

    public record Loaded(ClusterConfig config, List<String> warnings) {}

    /** The kinds of line, in the order that they are applied: so a partition may come before its nodes in the file. */
    private enum Kind {
        NODE("NodeName"),
        DOWN_NODES("DownNodes"),
        NODE_SET("NodeSet"),
        PARTITION("PartitionName"),
        FRONT_END("FrontendName"),
        CLUSTER("");

        private final String key;

        Kind(String key) {
            this.key = key;
        }

        static Kind of(ConfLine line) {
            return Stream.of(values())
                    .filter(kind -> kind.key.equalsIgnoreCase(line.head().key()))
                    .findFirst()
                    .orElse(CLUSTER);
        }
    }

    private final Map<String, NodeConfig> nodes = new LinkedHashMap<>();
    private final Map<String, List<String>> nodeSets = new HashMap<>();
    private final Map<String, Partition> partitions = new LinkedHashMap<>();
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private ClusterConfig config = ClusterConfig.DEFAULTS;
    private NodeLine nodeDefaults = NodeLine.DEFAULTS;
    private Partition partitionDefaults = Partition.named(DEFAULT);
    private String place = "";

    private SlurmConf() {}

    public static Loaded parse(String fileName, byte[] content, Includes reader) {
        var conf = new SlurmConf();
        ConfReader.read(fileName, content, reader).stream()
                .sorted(Comparator.comparing(Kind::of))
                .forEachOrdered(conf::apply);
        conf.place = fileName;
        return conf.finish();
    }

    private void apply(ConfLine line) {
        place = line.place();
        try {
            switch (Kind.of(line)) {
                case NODE -> addNodes(line);
                case DOWN_NODES -> takeDown(line);
                case NODE_SET -> addNodeSet(line);
                case PARTITION -> addPartition(line);
                case FRONT_END ->
                    warn(KeyTable.notSupported(Kind.FRONT_END.key).refusal().explanation());
                case CLUSTER -> setClusterKeys(line);
            }
        } catch (Refused refused) {
            throw ConfLine.at(place, refused);
        }
    }

    private void addNodes(ConfLine line) {
        NodeLine described = applyAll(nodeDefaults, line.rest(), (node, setting) -> {
            if (setting.value().contains(":no_consume")) warn("no_consume is not supported: jobs use the resource up.");
            return NodeLine.TABLE.apply(node, setting.key(), setting.value());
        });
        if (line.head().value().equalsIgnoreCase(DEFAULT)) {
            nodeDefaults = described;
            return;
        }
        List<String> names = HostList.expand(name(line));
        checkRoom(nodes.size() + names.size(), MAX_NODES, "nodes");
        for (NodeConfig node : described.nodes(names, this::warn)) {
            if (nodes.putIfAbsent(node.name(), node) != null) throw definedTwice("node", node.name());
        }
    }

    private void takeDown(ConfLine line) {
        NodeLine down = applyAll(
                NodeLine.DEFAULTS.withOutOfService("DOWN"),
                line.rest(),
                (node, setting) -> NodeLine.TABLE.apply(node, setting.key(), setting.value()));
        for (String name : members(line.head().value()))
            nodes.computeIfPresent(name, (_, node) -> node.withDrainReason(down.drainReason()));
    }

    private void addNodeSet(ConfLine line) {
        var members = new ArrayList<String>();
        for (Setting setting : line.rest()) {
            if (setting.key().equalsIgnoreCase("Nodes")) {
                members.addAll(members(setting.value()));
            } else if (setting.key().equalsIgnoreCase("Feature")) {
                nodes.values().stream()
                        .filter(node -> node.features().contains(setting.value()))
                        .forEach(node -> members.add(node.name()));
            } else {
                warn(Excerpt.of(setting.key()) + " is not a key of a node set. Give Nodes or Feature.");
            }
        }
        String name = name(line);
        if (nodes.containsKey(name) || nodeSets.put(name, members) != null) throw definedTwice("name", name);
        checkRoom(nodeSets.size(), MAX_GROUPS, "node sets");
    }

    private void addPartition(ConfLine line) {
        String name = name(line);
        Partition partition = applyAll(
                partitionDefaults.withName(name),
                line.rest(),
                (before, setting) -> setting.key().equalsIgnoreCase("Nodes")
                        ? before.withNodes(members(setting.value()))
                        : PartitionKeys.TABLE.apply(before, setting.key(), setting.value()));
        if (name.equalsIgnoreCase(DEFAULT)) {
            partitionDefaults = partition;
            return;
        }
        if (partition.isDefault()) partitions.replaceAll((_, earlier) -> earlier.withIsDefault(false));
        if (partitions.put(name, partition) != null) throw definedTwice("partition", name);
        checkRoom(partitions.size(), MAX_GROUPS, "partitions");
    }

    private void setClusterKeys(ConfLine line) {
        String head = line.head().key();
        Optional<String> meant = Spelling.closest(
                head, Stream.of(Kind.values()).map(kind -> kind.key).toList());
        if (meant.isPresent()) {
            warn(Excerpt.of(head) + " is not a key of slurm.conf, so the line has no effect. Did you mean "
                    + meant.get() + "?");
            return;
        }
        config = applyAll(config, line.settings(), (before, setting) -> {
            ClusterKeys.TABLE.spelling(setting.key()).ifPresent(key -> settings.put(key, setting.value()));
            if (setting.key().equalsIgnoreCase("SelectTypeParameters")) checkSelection(setting.value());
            return ClusterKeys.TABLE.apply(before, setting.key(), setting.value());
        });
    }

    private void checkSelection(String value) {
        for (String flag : Text.split(value, ',')) {
            if (!PLAIN_SELECTION.contains(flag.toLowerCase(Locale.ROOT))) {
                warn(KeyTable.notSupported(flag).refusal().explanation());
            }
        }
    }

    private Loaded finish() {
        if (nodes.isEmpty()) warn("No node is defined, so no job can run. Add a NodeName line.");
        if (partitions.isEmpty()) warn("No partition is defined, so no job can run. Add a PartitionName line.");
        var gresTypes = new LinkedHashSet<>(config.gresTypes());
        for (NodeConfig node : nodes.values()) node.gres().forEach(gres -> gresTypes.add(gres.name()));
        ClusterConfig whole = config.with()
                .nodes(List.copyOf(nodes.values()))
                .partitions(List.copyOf(partitions.values()))
                .gresTypes(gresTypes)
                .settings(settings)
                .build();
        return new Loaded(whole, List.copyOf(warnings));
    }

    private <T> T applyAll(T start, List<Setting> given, BiFunction<T, Setting, T> effect) {
        T result = start;
        for (Setting setting : given) {
            try {
                result = effect.apply(result, setting);
            } catch (Refused refused) {
                if (refused.code() != Code.UNSUPPORTED) throw refused;
                warn(refused.refusal().explanation());
            }
        }
        return result;
    }

    /** The nodes that a list of nodes, node sets and ALL stands for, in the order of the file. */
    private List<String> members(String list) {
        var members = new HashSet<String>();
        for (String name : new LinkedHashSet<>(HostList.expand(list))) {
            if (nodes.containsKey(name)) members.add(name);
            else if (nodeSets.containsKey(name)) members.addAll(nodeSets.get(name));
            else if (name.equalsIgnoreCase("ALL")) members.addAll(nodes.keySet());
            else throw PartitionKeys.unknownNode(name);
        }
        return nodes.keySet().stream().filter(members::contains).toList();
    }

    private void warn(String warning) {
        warnings.add(place + ": " + warning);
    }

    private static String name(ConfLine line) {
        if (!line.head().value().isBlank()) return line.head().value();
        throw new Refused(Code.BAD_VALUE, line.head().key() + " has no name.", "Write one straight after the =.");
    }

    private static void checkRoom(int count, int limit, String things) {
        if (count <= limit) return;
        throw new Refused(
                Code.OVER_LIMIT, "The cluster is over the limit of " + limit + " " + things + ".", "Define fewer.");
    }

    private static Refused definedTwice(String kind, String name) {
        return new Refused(
                Code.BAD_VALUE, "The " + kind + " " + Excerpt.of(name) + " is defined twice.", "Keep one of the two.");
    }
}
