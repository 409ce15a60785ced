package sluice.app.fabric.check;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/**
 * The nodes that the check's job asks for, all in one partition.
 *
 * @param leftOut why each other node is not among them
 */
record Selection(String partition, List<String> nodes, NavigableMap<String, String> leftOut) {
    /** The format in which sinfo lists what {@link #of} reads. */
    static final String FORMAT = "%N %R %T %a";

    /** Without the mark of a node that does not respond, or is being powered up or down. */
    private static final String USABLE = "(idle|mixed|allocated|completing|planned)[+-]?";

    private record Row(String node, String partition, String state, boolean partitionIsUp) {
        boolean isUsable() {
            return partitionIsUp && state.matches(USABLE);
        }
    }

    /** Nodes that were named are waited for. Otherwise the idle ones will do, if they make a pair. */
    static Selection of(String listing, Optional<Set<String>> named) {
        List<Row> rows = listing.lines()
                .map(line -> Text.split(line, ' '))
                .map(words -> new Row(
                        words.get(0), words.get(1), words.get(2), words.get(3).equals("up")))
                .filter(row -> named.isEmpty() || named.get().contains(row.node()))
                .toList();
        named.ifPresent(names -> checkKnown(names, rows));
        List<Row> idle = largestPartition(rows.stream()
                .filter(row -> row.isUsable() && row.state().equals("idle"))
                .toList());
        List<Row> chosen = named.isEmpty() && idle.size() > 1
                ? idle
                : largestPartition(rows.stream().filter(Row::isUsable).toList());
        String partition = chosen.isEmpty() ? "" : chosen.getFirst().partition();
        NavigableMap<String, String> leftOut = new TreeMap<>(HostList.ORDER);
        for (Row row : rows) {
            if (!row.isUsable() || row.partition().equals(partition))
                leftOut.put(row.node(), row.partitionIsUp() ? row.state() : "partition not up");
            else leftOut.putIfAbsent(row.node(), "not in partition " + partition);
        }
        List<String> nodes = chosen.stream().map(Row::node).toList();
        nodes.forEach(leftOut::remove);
        return new Selection(partition, nodes, leftOut);
    }

    boolean allRespond() {
        return leftOut.values().stream().noneMatch(state -> state.endsWith("*"));
    }

    /** A line for each reason. */
    List<String> omissions() {
        Map<String, List<String>> byReason =
                leftOut.keySet().stream().collect(groupingBy(leftOut::get, LinkedHashMap::new, toList()));
        return byReason.entrySet().stream()
                .map(entry -> "Not checked (" + entry.getKey().replace("*", ", not responding") + "): "
                        + HostList.fold(entry.getValue()))
                .toList();
    }

    private static List<Row> largestPartition(List<Row> rows) {
        return rows.stream().collect(groupingBy(Row::partition, LinkedHashMap::new, toList())).values().stream()
                .max(comparingInt(List::size))
                .orElse(List.of());
    }

    private static void checkKnown(Set<String> names, List<Row> rows) {
        Set<String> known = Set.copyOf(rows.stream().map(Row::node).toList());
        List<String> unknown =
                names.stream().filter(name -> !known.contains(name)).toList();
        if (unknown.isEmpty()) return;
        throw new Refused(
                Code.BAD_VALUE,
                "There is no node " + Excerpt.of(HostList.foldSorted(unknown)) + " to check.",
                "`sinfo -N` lists the nodes, with their partitions.");
    }
}
