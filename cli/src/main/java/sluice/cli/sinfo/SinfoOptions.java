package sluice.cli.sinfo;

import static sluice.cli.command.Option.NO_LETTER;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.api.NodeView;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.table.Listing;
import sluice.model.hostlist.HostList;
import sluice.model.text.Text;

/** What one run of sinfo was asked for. */
final class SinfoOptions {
    static final OptionTable<SinfoOptions> TABLE = new OptionTable<>(
            "sinfo",
            """
            sinfo [OPTION...]
            Lists the partitions, with a row for each group of nodes that look alike.""",
            1,
            Stream.concat(
                            own().stream(),
                            Listing.options("SINFO", NodeColumns.TABLE).stream()
                                    .map(option -> option.<SinfoOptions>within(o -> o.listing)))
                    .toList());

    final Listing listing = new Listing();
    /** By the letter of the option that gave each. */
    private final Map<Character, Predicate<NodeView>> filters = new HashMap<>();

    @Nullable
    List<String> partitions;

    boolean exact;
    boolean nodeRows;
    boolean summary;
    boolean reasons;
    boolean reservations;

    private static List<Option<SinfoOptions>> own() {
        return List.of(
                Option.<SinfoOptions>value(
                                'p',
                                "partition",
                                "LIST",
                                "only these partitions",
                                (o, v) -> o.partitions = Text.split(v, ','))
                        .alias("partitions")
                        .variable("SINFO_PARTITION"),
                Option.value('n', "nodes", "NODES", "only these nodes", (o, v) -> o.filters.put('n', named(v))),
                Option.value(
                        't',
                        "states",
                        "LIST",
                        "only nodes in these states",
                        (o, v) -> o.filters.put('t', StateFilter.parse(v))),
                Option.flag(
                        'd',
                        "dead",
                        "only nodes that do not respond",
                        o -> o.filters.put('d', node -> !node.responding())),
                Option.flag(
                        'r', "responding", "only nodes that respond", o -> o.filters.put('r', NodeView::responding)),
                Option.flag('R', "list-reasons", "why nodes are out of service", o -> {
                    o.reasons = true;
                    o.filters.put('R', node -> node.outage() != null);
                }),
                Option.flag('e', "exact", "keep nodes of different sizes apart", o -> o.exact = true),
                Option.flag('N', "Node", "a row for each node in each of its partitions", o -> o.nodeRows = true),
                Option.flag('s', "summarize", "a row for each partition", o -> o.summary = true),
                Option.flag('T', "reservation", "list the reservations", o -> o.reservations = true),
                Option.flag(NO_LETTER, "helpstate", "list the states of -t", _ -> {
                    throw Exit.printing(StateFilter.names("\n") + "\n");
                }),
                Option.<SinfoOptions>harmless('F', "future", Option.Argument.NONE, "every node is always shown")
                        .variable("SINFO_FUTURE"));
    }

    private static Predicate<NodeView> named(String list) {
        Set<String> names = Set.copyOf(HostList.expand(list));
        return node -> names.contains(node.config().name());
    }

    boolean admits(NodeView node) {
        return filters.values().stream().allMatch(filter -> filter.test(node));
    }
}
