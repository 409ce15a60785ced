package sluice.web.dashboard;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import sluice.api.Cluster;
import sluice.api.NodeView;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Refused;
import sluice.web.route.Described;
import sluice.web.route.Query;

/** The map of the nodes that pass a page's filters, and the cards of some of them. */
record NodesPage(
        NodeMap map,
        List<NodeCard> cards,
        Paging page,

        @Described("Nodes that pass every filter but `condition`.")
        ConditionCounts counts,

        List<String> partitions) {
    private static final int CARDS = 24;
    private static final int MAX_CELLS = 1000;

    record ConditionCounts(long busy, long idle, long off, long out) {
        static ConditionCounts of(List<NodeView> nodes) {
            Map<Condition, Long> counts =
                    nodes.stream().collect(Collectors.groupingBy(Condition::of, Collectors.counting()));
            ToLongFunction<Condition> count = condition -> counts.getOrDefault(condition, 0L);
            return new ConditionCounts(
                    count.applyAsLong(Condition.BUSY),
                    count.applyAsLong(Condition.IDLE),
                    count.applyAsLong(Condition.OFF),
                    count.applyAsLong(Condition.OUT));
        }
    }

    static NodesPage of(Cluster cluster, Query query, Instant now) {
        Optional<String> partition = query.text("partition");
        Optional<Condition> condition = Choices.read(query, "condition", Condition.class);
        List<NodeView> matching = cluster.nodes().stream()
                .filter(node -> partition.map(node.partitions()::contains).orElse(true))
                .filter(search(query.text("q").orElse("")))
                .toList();
        List<NodeView> shown = matching.stream()
                .filter(node ->
                        condition.map(wanted -> wanted == Condition.of(node)).orElse(true))
                .toList();
        Paging page = Paging.of(Paging.offset(query), CARDS, shown.size());
        return new NodesPage(
                NodeMap.of(shown, MAX_CELLS),
                NodeCard.of(page.cut(shown), cluster.queue(), now),
                page,
                ConditionCounts.of(matching),
                Offered.partitions(cluster));
    }

    private static Predicate<NodeView> search(String text) {
        if (text.contains("[") || text.contains(",")) {
            Set<String> names = hosts(text);
            return node -> names.contains(node.config().name());
        }
        String part = text.toLowerCase(Locale.ROOT);
        return node -> node.config().name().toLowerCase(Locale.ROOT).contains(part)
                || node.config().features().stream().anyMatch(text::equalsIgnoreCase)
                || node.config().gres().stream().anyMatch(gres -> text.equalsIgnoreCase(gres.type()));
    }

    private static Set<String> hosts(String list) {
        try {
            return new HashSet<>(HostList.expand(list));
        } catch (Refused halfTyped) {
            return Set.of();
        }
    }
}
