package sluice.core.placement;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.feature.Constraint;
import sluice.model.resource.GresRequest;

/**
 * The nodes of one configuration, numbered in the order in which jobs take them: by weight, then as configured. It
 * remembers the groups that it was asked for, so one thread owns it.
 */
public final class NodeTable {
    /** Beyond so many, groups are forgotten and made again when they are needed. */
    private static final int MAX_GROUPS = 4_096;

    private final ClusterConfig config;
    private final int[] configuredAt;
    private final Need[] mostInBlock;
    private final Map<String, Integer> positions = new HashMap<>();
    /** By the list's identity, which the variants of a partition share. */
    private final IdentityHashMap<List<String>, NodeGroup> partitions = new IdentityHashMap<>();

    private final Map<Object, NodeGroup> groups = new HashMap<>();

    private @Nullable SwitchTree switches;

    private record Alternative(NodeGroup within, Constraint constraint, int number) {}

    private record Either(
            NodeGroup within,
            Constraint constraint,
            @Nullable Constraint preferred) {}

    public NodeTable(ClusterConfig config) {
        this.config = config;
        List<NodeConfig> nodes = config.nodes();
        configuredAt = IntStream.range(0, nodes.size())
                .boxed()
                .sorted(Comparator.comparingInt(index -> nodes.get(index).weight()))
                .mapToInt(Integer::intValue)
                .toArray();
        mostInBlock = new Need[Math.ceilDiv(size(), NodeGroup.BLOCK)];
        Arrays.fill(mostInBlock, new Need(0, 0, 0, true));
        for (int position = 0; position < size(); position++) {
            NodeConfig node = node(position);
            positions.put(node.name(), position);
            Need most = mostInBlock[position / NodeGroup.BLOCK];
            mostInBlock[position / NodeGroup.BLOCK] = new Need(
                    Math.max(most.cpus(), node.usableCpus()),
                    Math.max(most.memoryMiB(), node.usableMemoryMiB()),
                    Math.max(most.gpus(), GresRequest.gpus(node.gres())),
                    true);
        }
    }

    public ClusterConfig config() {
        return config;
    }

    public int size() {
        return configuredAt.length;
    }

    public int blocks() {
        return mostInBlock.length;
    }

    public NodeConfig node(int position) {
        return config.nodes().get(configuredAt[position]);
    }

    /** -1 if there is no such node. */
    public int position(String name) {
        return positions.getOrDefault(name, -1);
    }

    public NodeGroup group(Collection<String> names) {
        return new NodeGroup(this, names.stream().mapToInt(this::position).filter(position -> position >= 0));
    }

    /** The nodes of any of these partitions. */
    public NodeGroup ofPartitions(List<String> names) {
        if (groups.size() > MAX_GROUPS) groups.clear();
        return groups.computeIfAbsent(
                names,
                _ -> group(config.partitions().stream()
                        .filter(partition -> names.contains(partition.name()))
                        .flatMap(partition -> partition.nodes().stream())
                        .toList()));
    }

    /** From the top of the tree down to its leaf; none without a topology. */
    public List<String> switchesAbove(String node) {
        SwitchTree tree = switches();
        return tree == null || position(node) < 0 ? List.of() : tree.above(position(node));
    }

    /** False if no node of the block is so large. */
    public boolean mayEverMeet(int block, Need need) {
        Need most = mostInBlock[block];
        return need.cpus() <= most.cpus() && need.memoryMiB() <= most.memoryMiB() && need.gpus() <= most.gpus();
    }

    /** Its place in the configuration, which is the order of a job's nodes. */
    int configuredAt(int position) {
        return configuredAt[position];
    }

    /** Null without a topology. */
    @Nullable
    SwitchTree switches() {
        if (switches == null && !config.topology().switches().isEmpty())
            switches = new SwitchTree(config.topology(), this);
        return switches;
    }

    NodeGroup group(Partition partition) {
        if (partitions.size() > MAX_GROUPS) partitions.clear();
        return partitions.computeIfAbsent(partition.nodes(), this::group);
    }

    /** Those that one alternative of a constraint admits. */
    NodeGroup admitted(NodeGroup within, Constraint constraint, int alternative) {
        return having(
                within,
                new Alternative(within, constraint, alternative),
                constraint.alternatives().get(alternative)::admits);
    }

    /** Those that any alternative of either admits. */
    NodeGroup admitted(NodeGroup within, Constraint constraint, @Nullable Constraint preferred) {
        return having(
                within,
                new Either(within, constraint, preferred),
                features -> admits(constraint, features) || (preferred != null && admits(preferred, features)));
    }

    private NodeGroup having(NodeGroup within, Object key, Predicate<Set<String>> test) {
        if (groups.size() > MAX_GROUPS) groups.clear();
        return groups.computeIfAbsent(
                key, _ -> within.where(position -> test.test(node(position).features())));
    }

    private static boolean admits(Constraint constraint, Set<String> features) {
        return constraint.alternatives().stream().anyMatch(alternative -> alternative.admits(features));
    }
}
