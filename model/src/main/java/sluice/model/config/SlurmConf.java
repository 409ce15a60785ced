package sluice.model.config;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sluice.model.config.ConfLine.Setting;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.model.text.Spelling;

/**
 * Reads slurm.conf and the gres.conf, cgroup.conf and topology.conf beside it, touching neither the disk nor the
 * network. A mistake that leaves the cluster undefined is an error; a key that is unknown, or would change results but
 * is not supported, is a warning. Both start with the file and line.
 */
public final class SlurmConf {
    public static final int MAX_NODES = 100_000;

    /** For partitions, and again for node sets. */
    public static final int MAX_GROUPS = 1000;

    /** The other files. A relative path has already been joined to the directory of slurm.conf. */
    @FunctionalInterface
    public interface Includes {
        byte[] read(String path) throws IOException;

        /** Asked of the files that need not be there. */
        default boolean exists(String path) {
            return false;
        }

        /** The files that a path with wildcards stands for, in the order to read them. */
        default List<String> matching(String pattern) throws IOException {
            return List.of();
        }
    }

    public record Loaded(ClusterConfig config, List<String> warnings) {}

    /** If there are errors, the configuration is as much as could be read. */
    public record Checked(ClusterConfig config, List<Finding> findings) {}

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

    private final Findings findings;
    private final ConfReader reader;
    private final Layout layout;

    /** The cluster-wide settings that count, one to a line. */
    private final Map<String, ConfLine> clusterSettings = new LinkedHashMap<>();

    private SlurmConf(Findings findings, ConfReader reader) {
        this.findings = findings;
        this.reader = reader;
        this.layout = new Layout(findings);
    }

    /** Refuses with the first error. */
    public static Loaded parse(String fileName, byte[] content, Includes includes) {
        Checked checked = check(fileName, content, includes);
        var warnings = new ArrayList<String>();
        for (Finding finding : checked.findings()) {
            Refusal refusal = finding.refusal();
            if (refusal == null) continue;
            if (finding.kind() == Finding.Kind.ERROR)
                throw new Refused(refusal.code(), finding.place() + ": " + refusal.cause(), refusal.remedy());
            warnings.add(finding.message());
        }
        return new Loaded(checked.config(), List.copyOf(warnings));
    }

    /** The nodes of one {@code NodeName=...} line, as scontrol create gives it. An unknown key is refused. */
    public static List<NodeConfig> nodes(String line) {
        ConfLine parsed = ConfLine.parse("", line.strip());
        NodeLine described = NodeLine.DEFAULTS;
        for (Setting setting : parsed.rest())
            described = NodeLine.TABLE.apply(described, setting.key(), setting.value());
        List<String> names = HostList.expand(parsed.head().value());
        Values.checkRoom(names.size(), MAX_NODES, "nodes");
        return described.nodes(names, new Findings());
    }

    /** Never refuses: reads on past each error. */
    public static Checked check(String fileName, byte[] content, Includes includes) {
        var findings = new Findings();
        var reader = new ConfReader(fileName, includes, findings);
        List<ConfLine> lines = reader.read(fileName, content);
        var conf = new SlurmConf(findings, reader);
        lines.stream()
                .sorted(Comparator.comparing(Kind::of))
                .forEachOrdered(line -> findings.attempt(line.place(), () -> conf.apply(line)));
        return new Checked(conf.finish(fileName), findings.all());
    }

    private void apply(ConfLine line) {
        Kind kind = Kind.of(line);
        if (kind != Kind.CLUSTER && kind != Kind.FRONT_END) findings.honoured(kind.key);
        switch (kind) {
            case NODE -> layout.addNodes(line);
            case DOWN_NODES -> layout.takeDown(line);
            case NODE_SET -> layout.addNodeSet(line);
            case PARTITION -> layout.addPartition(line);
            case FRONT_END -> findings.unsupported(kind.key, KeyTable.notSupported(kind.key));
            case CLUSTER -> noteClusterKeys(line);
        }
    }

    private void noteClusterKeys(ConfLine line) {
        String head = line.head().key();
        Optional<String> meant = Spelling.closest(
                head, Stream.of(Kind.values()).map(kind -> kind.key).toList());
        if (meant.isPresent() && ClusterKeys.TABLE.spelling(head).isEmpty()) {
            findings.warn(
                    Excerpt.of(head) + " is not a key of slurm.conf, so the line has no effect.",
                    "Did you mean " + meant.get() + "?");
            return;
        }
        for (Setting setting : line.settings()) {
            String key = ClusterKeys.TABLE.spelling(setting.key()).orElse(setting.key());
            String slot = HookKeys.REPEATABLE.contains(key) ? key + "=" + setting.value() : key;
            var single = new ConfLine(line.place(), List.of(new Setting(key, setting.value())));
            ConfLine overruled = clusterSettings.remove(slot);
            // A mistake is still one when a later line overrules it.
            if (overruled != null) applyTo(ClusterConfig.DEFAULTS, overruled);
            clusterSettings.put(slot, single);
        }
    }

    private ClusterConfig clusterWide() {
        var lines = new ArrayList<>(clusterSettings.values());
        lines.sort(Comparator.comparing(line -> !line.head().key().equals(HookKeys.BOTH_TIMEOUTS)));
        var settings = new LinkedHashMap<String, String>();
        ClusterConfig config = ClusterConfig.DEFAULTS;
        for (ConfLine line : lines) {
            config = applyTo(config, line);
            ClusterKeys.TABLE
                    .spelling(line.head().key())
                    .ifPresent(key -> settings.merge(key, line.head().value(), (first, next) -> first + "," + next));
        }
        return config.withSettings(settings);
    }

    private ClusterConfig applyTo(ClusterConfig config, ConfLine line) {
        findings.at(line.place());
        return ClusterKeys.TABLE.read(config, line.settings(), findings);
    }

    private ClusterConfig finish(String fileName) {
        ClusterConfig config = clusterWide();
        GresConf.read(reader.readBeside("gres.conf"), layout.nodes(), findings);
        var gresTypes = new LinkedHashSet<>(config.gresTypes());
        for (NodeConfig node : layout.nodes().values()) node.gres().forEach(gres -> gresTypes.add(gres.name()));
        ClusterConfig whole = config.with()
                .nodes(List.copyOf(layout.nodes().values()))
                .partitions(layout.partitions())
                .gresTypes(gresTypes)
                .power(withKnownNodes(config.power()))
                .confinement(ConfinementKeys.readCgroupConf(
                        config.confinement(), reader.readBeside("cgroup.conf"), findings))
                .topology(topology())
                .build();
        if (!findings.hasErrors()) {
            Coherence.check(
                    whole,
                    findings,
                    key -> clusterSettings.values().stream()
                            .filter(line -> line.head().key().equals(key))
                            .map(ConfLine::place)
                            .findFirst()
                            .orElse(fileName));
        }
        return whole;
    }

    private Power withKnownNodes(Power power) {
        return power.withSparedNodes(power.sparedNodes().stream()
                .map(spared -> {
                    List<String> nodes = layout.known(spared.nodes());
                    return new Power.Spared(nodes, Math.min(spared.count(), nodes.size()));
                })
                .toList());
    }

    private Topology topology() {
        ConfLine plugin = clusterSettings.get("TopologyPlugin");
        if (plugin == null || !plugin.head().value().matches("(?i)(topology/)?tree")) return Topology.FLAT;
        List<ConfLine> lines = reader.readBeside("topology.conf");
        if (lines.isEmpty()) {
            findings.at(plugin.place());
            findings.warn(
                    "No topology.conf defines a switch, so the network is taken to be flat.",
                    "Put one beside slurm.conf.");
        }
        return TopologyConf.read(lines, layout.nodes().keySet(), findings);
    }
}
