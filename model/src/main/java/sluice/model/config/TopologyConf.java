package sluice.model.config;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** Reads the tree of switches in topology.conf. Each reader reads once. */
final class TopologyConf {
    private static final int MAX_SWITCHES = 20_000;
    private static final int MAX_LEVELS = 16;

    private record Line(String name, List<String> nodes, List<String> children) {}

    private static final KeyTable<Line> TABLE = new KeyTable<Line>("a key of topology.conf")
            .honour("SwitchName", (s, v) -> new Line(v, s.nodes(), s.children()))
            .honour("Nodes", (s, v) -> new Line(s.name(), HostList.expand(v), s.children()))
            .honour("Switches", (s, v) -> new Line(s.name(), s.nodes(), HostList.expand(v)))
            .needless("LinkSpeed")
            .unsupported("BlockName BlockSizes");

    private final Map<String, Integer> nodeOrder = new HashMap<>();
    private final Map<String, Line> lines = new LinkedHashMap<>();
    private final Map<String, String> places = new HashMap<>();
    private final Map<String, Topology.Switch> resolved = new HashMap<>();
    private final Findings findings;

    private TopologyConf(Collection<String> nodes, Findings findings) {
        for (String node : nodes) nodeOrder.put(node, nodeOrder.size());
        this.findings = findings;
    }

    static Topology read(List<ConfLine> lines, Collection<String> nodes, Findings findings) {
        var conf = new TopologyConf(nodes, findings);
        for (ConfLine line : lines) findings.attempt(line.place(), () -> conf.warnOfUnknownNodes(conf.add(line)));
        return new Topology(conf.lines.values().stream()
                .map(line -> conf.resolve(line, new ArrayList<>()))
                .toList());
    }

    static void checkAlone(List<ConfLine> lines, Findings findings) {
        var conf = new TopologyConf(List.of(), findings);
        for (ConfLine line : lines) findings.attempt(line.place(), () -> conf.add(line));
        conf.lines.values().forEach(line -> conf.resolve(line, new ArrayList<>()));
    }

    /** Returns the nodes that the line names. */
    private List<String> add(ConfLine text) {
        Line line = TABLE.read(new Line("", List.of(), List.of()), text.settings(), findings);
        if (line.name().isEmpty()) {
            if (text.head().key().regionMatches(true, 0, "Block", 0, "Block".length())) return List.of();
            throw new Refused(Code.BAD_VALUE, "The line has no SwitchName.", "Start it with one.");
        }
        if (lines.containsKey(line.name())) throw Values.definedTwice("switch", line.name());
        Values.checkRoom(lines.size() + 1, MAX_SWITCHES, "switches");
        lines.put(line.name(), line);
        places.put(line.name(), text.place());
        return line.nodes();
    }

    private void warnOfUnknownNodes(List<String> nodes) {
        List<String> unknown =
                nodes.stream().filter(node -> !nodeOrder.containsKey(node)).toList();
        if (!unknown.isEmpty()) {
            findings.warn(
                    "slurm.conf does not define " + Excerpt.of(HostList.foldSorted(unknown)) + ".",
                    "The switch is used without; remove what is gone.");
        }
    }

    /** Above it are the switches on the way down to this one. */
    private Topology.Switch resolve(Line line, List<String> above) {
        Topology.Switch known = resolved.get(line.name());
        if (known != null) return known;
        above.add(line.name());
        var nodes = new TreeSet<String>(Comparator.comparing(node -> nodeOrder.getOrDefault(node, 0)));
        line.nodes().stream().filter(nodeOrder::containsKey).forEach(nodes::add);
        var children = new ArrayList<String>();
        int level = 0;
        for (String name : new LinkedHashSet<>(line.children())) {
            Line child = lines.get(name);
            if (child == null) {
                refuse(line, "There is no switch " + Excerpt.of(name) + ".", "Give it a SwitchName line.");
            } else if (above.contains(name)) {
                refuse(
                        line,
                        "The switch " + Excerpt.of(name) + " is beneath itself.",
                        "Take it out of these Switches.");
            } else if (above.size() >= MAX_LEVELS) {
                refuse(line, "The tree is over the limit of " + MAX_LEVELS + " levels.", "Leave out some levels.");
            } else {
                Topology.Switch beneath = resolve(child, above);
                children.add(name);
                nodes.addAll(beneath.nodes());
                level = Math.max(level, beneath.level() + 1);
            }
        }
        above.removeLast();
        var done = new Topology.Switch(line.name(), level, List.copyOf(nodes), List.copyOf(children));
        resolved.put(line.name(), done);
        return done;
    }

    private void refuse(Line line, String cause, String remedy) {
        findings.at(places.getOrDefault(line.name(), ""));
        findings.error(new Refused(Code.BAD_VALUE, cause, remedy));
    }
}
