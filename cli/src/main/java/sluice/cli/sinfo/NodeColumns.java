package sluice.cli.sinfo;

import static sluice.cli.table.Column.NO_LETTER;
import static sluice.cli.table.Column.number;
import static sluice.cli.table.Column.text;
import static sluice.cli.table.Column.unset;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.api.GresText;
import sluice.api.NodeState;
import sluice.api.SlurmVersion;
import sluice.api.Vitals;
import sluice.cli.table.Column;
import sluice.cli.table.Columns;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.hostlist.HostList;
import sluice.model.node.NodeStatus;
import sluice.model.time.Durations;
import sluice.model.time.TimeLimit;

/** Every column that sinfo has, in kinds that say how a column parts nodes into rows. */
final class NodeColumns {
    private static final String INFINITE = "infinite";
    private static final String UNKNOWN = "Unknown";

    /** With one of these, a partition has a row even if none of its nodes does. */
    static final List<Column<NodeGroup>> PARTITION_NAMES = List.of(
            Column.<NodeGroup>text(
                            'P',
                            "Partition",
                            "PARTITION",
                            g -> g.partition().name() + (g.partition().isDefault() ? "*" : ""))
                    .keeping('*')
                    .sortedAs(Comparator.comparing(g -> g.partition().name())),
            text('R', "PartitionName", "PARTITION", g -> g.partition().name()));

    /** These add nodes up, and so never part them. */
    static final List<Column<NodeGroup>> SUMS = List.of(
            Column.<NodeGroup>text(
                            'N',
                            "NodeList",
                            "NODELIST",
                            g -> HostList.foldSorted(g.nodes().stream()
                                    .map(node -> node.config().name())
                                    .toList()))
                    .sortedAs(Comparator.comparing(
                            g -> Objects.requireNonNullElse(
                                    g.common(node -> node.config().name(), null), ""),
                            HostList.ORDER)),
            number('D', "Nodes", "NODES", g -> g.nodes().size()),
            Column.<NodeGroup>text(
                            'A',
                            "NodeAI",
                            "NODES(A/I)",
                            g -> g.nodeCounts().allocated() + "/"
                                    + g.nodeCounts().idle())
                    .sortedBy(g -> g.nodeCounts().allocated()),
            Column.<NodeGroup>text(
                            'F',
                            "NodeAIOT",
                            "NODES(A/I/O/T)",
                            g -> g.nodeCounts().toString())
                    .sortedBy(g -> g.nodeCounts().allocated()),
            Column.<NodeGroup>text(
                            'C',
                            "CPUsState",
                            "CPUS(A/I/O/T)",
                            g -> g.cpuCounts().toString())
                    .sortedBy(g -> g.cpuCounts().allocated()));

    /** These part nodes only under --exact. */
    static final List<Column<NodeGroup>> SIZES = List.of(
            vital('e', "FreeMem", "FREE_MEM", Vitals::freeMemoryMiB, vitals -> Long.toString(vitals.freeMemoryMiB())),
            vital('O', "CPUsLoad", "CPU_LOAD", Vitals::load, Vitals::loadText),
            size('c', "CPUs", "CPUS", NodeConfig::cpus),
            size('m', "Memory", "MEMORY", NodeConfig::memoryMiB),
            size('d', "Disk", "TMP_DISK", NodeConfig::tmpDiskMiB),
            size('w', "Weight", "WEIGHT", NodeConfig::weight),
            size('X', "Sockets", "SOCKETS", NodeConfig::sockets),
            size('Y', "Cores", "CORES", NodeConfig::coresPerSocket),
            size('Z', "Threads", "THREADS", NodeConfig::threadsPerCore),
            Column.<NodeGroup>text(
                            'z',
                            "SocketCoreThread",
                            "S:C:T",
                            g -> g.atLeast(NodeConfig::sockets) + ":" + g.atLeast(NodeConfig::coresPerSocket) + ":"
                                    + g.atLeast(NodeConfig::threadsPerCore))
                    .sortedBy(g ->
                            g.least(node -> (long) node.sockets() * node.coresPerSocket() * node.threadsPerCore())));

    static final Columns<NodeGroup> TABLE = new Columns<>(
            Stream.of(PARTITION_NAMES, SUMS, SIZES, ofPartitions(), ofNodes(), absent())
                    .flatMap(List::stream)
                    .toList(),
            "%a|%b|%c|%d|%e|%f|%g|%h|%i|%l|%m|%n|%o|%p|%r|%s|%t|%u|%v|%w|%z|"
                    + "%A |%B |%C |%D |%E |%F |%G |%H |%I |%L |%M |%N |%O |%P |%R |%S |%T |%U |%V |%X |%Y |%Z ");

    private NodeColumns() {}

    private static List<Column<NodeGroup>> ofPartitions() {
        return List.of(
                text(
                        'a',
                        "Available",
                        "AVAIL",
                        g -> g.partition().state() == Partition.State.INACTIVE
                                ? "inact"
                                : lowerCase(g.partition().state().name())),
                Column.<NodeGroup>text(
                                'l',
                                "Time",
                                "TIMELIMIT",
                                g -> limit(g.partition().maxTime()))
                        .sortedBy(g -> g.partition().maxTime().minutes()),
                Column.<NodeGroup>text(
                                'L',
                                "DefaultTime",
                                "DEFAULTTIME",
                                g -> limit(g.partition().defaultTime()))
                        .sortedBy(g -> Objects.requireNonNullElse(g.partition().defaultTime(), TimeLimit.UNLIMITED)
                                .minutes()),
                Column.<NodeGroup>text('s', "Size", "JOB_SIZE", g -> jobSize(g.partition()))
                        .sortedBy(g -> g.partition().maxNodes()),
                text(
                        'h',
                        "OverSubscribe Share",
                        "OVERSUBSCRIBE",
                        g -> g.partition().sharing().toString()),
                text(
                        'g',
                        "Groups",
                        "GROUPS",
                        g -> g.partition().admittance().allowGroups().isEmpty()
                                ? "all"
                                : String.join(",", g.partition().admittance().allowGroups())),
                number(
                        'I',
                        "PriorityJobFactor",
                        "PRIO_JOB_FACTOR",
                        g -> g.partition().priorityJobFactor()),
                text(
                        'M',
                        "PreemptMode",
                        "PREEMPT_MODE",
                        g -> g.viewing().config().preemption().describe(g.partition())),
                text('r', "Root", "ROOT", g -> g.partition().admittance().rootOnly() ? "yes" : "no"),
                number(
                        'p',
                        "PriorityTier Priority",
                        "PRIO_TIER",
                        g -> g.partition().priorityTier()));
    }

    private static List<Column<NodeGroup>> ofNodes() {
        return List.of(
                text(
                        'i',
                        "Reservation",
                        "RESERVATION",
                        g -> g.common(
                                node -> node.reservation() == null
                                        ? ""
                                        : node.reservation().name(),
                                "")),
                state('t', "StateCompact", "STATE", NodeState::compactWord),
                state('T', "StateLong", "STATE", NodeState::longWord),
                state(NO_LETTER, "StateComplete", "STATECOMPLETE", state -> lowerCase(String.join("+", state.names()))),
                text('f', "Features", "AVAIL_FEATURES", NodeColumns::features),
                text('b', "features_act", "ACTIVE_FEATURES", NodeColumns::features),
                text(
                        'G',
                        "Gres",
                        "GRES",
                        g -> g.common(node -> GresText.configured(node.config().gres()), null)),
                text(
                        "GresUsed",
                        "GRES_USED",
                        g -> g.common(node -> GresText.used(node, g.viewing().config()), null)),
                number(
                        "AllocMem",
                        "ALLOCMEM",
                        g -> g.nodes().isEmpty()
                                ? 0
                                : g.nodes().getFirst().allocated().memoryMiB()),
                host('n', "NodeHost", "HOSTNAMES", NodeConfig::hostname),
                host('o', "NodeAddr", "NODE_ADDR", NodeConfig::address),
                text(
                        'v',
                        "Version",
                        "VERSION",
                        g -> g.common(node -> node.responding() ? SlurmVersion.RELEASE : "N/A", "N/A")),
                text(
                        'E',
                        "Reason",
                        "REASON",
                        g -> outage(g).map(NodeStatus.Outage::reason).orElse("none")),
                Column.<NodeGroup>text(
                                'H',
                                "TimeStamp",
                                "TIMESTAMP",
                                g -> g.viewing()
                                        .time(
                                                outage(g)
                                                        .map(NodeStatus.Outage::since)
                                                        .orElse(null),
                                                UNKNOWN))
                        .sortedBy(g -> outage(g)
                                .map(out -> out.since().getEpochSecond())
                                .orElse(0L)),
                text(
                        'u',
                        "User",
                        "USER",
                        g -> outage(g).map(out -> out.by().name()).orElse(UNKNOWN)),
                text(
                        'U',
                        "UserLong",
                        "USER",
                        g -> outage(g)
                                .map(out -> out.by().name() + "(" + out.by().uid() + ")")
                                .orElse(UNKNOWN)));
    }

    private static List<Column<NodeGroup>> absent() {
        return List.of(
                unset('B', "MaxCPUsPerNode", "MAX_CPUS_PER_NODE", "UNLIMITED"),
                unset('S', "AllocNodes", "ALLOCNODES", "all"),
                unset('V', "Cluster", "CLUSTER", "N/A"),
                unset("Comment", "COMMENT", null),
                unset("Extra", "EXTRA", null),
                unset("Port", "PORT", "0"));
    }

    private static Column<NodeGroup> size(char letter, String name, String header, ToLongFunction<NodeConfig> size) {
        return Column.<NodeGroup>text(letter, name, header, g -> g.atLeast(size))
                .sortedBy(g -> g.least(size));
    }

    /** A measurement, as a range if the nodes differ. */
    private static Column<NodeGroup> vital(
            char letter, String name, String header, ToDoubleFunction<Vitals> value, Function<Vitals, String> shown) {
        Function<NodeGroup, List<Vitals>> rising = g -> g.nodes().stream()
                .flatMap(node -> Stream.ofNullable(node.vitals()))
                .sorted(Comparator.comparingDouble(value))
                .toList();
        return Column.<NodeGroup>text(
                        letter,
                        name,
                        header,
                        g -> range(
                                rising.apply(g).stream().map(shown).distinct().toList()))
                .sortedAs(Comparator.comparingDouble(g ->
                        rising.apply(g).stream().mapToDouble(value).findFirst().orElse(0)));
    }

    private static String range(List<String> rising) {
        if (rising.isEmpty()) return "N/A";
        return rising.size() == 1 ? rising.getFirst() : rising.getFirst() + "-" + rising.getLast();
    }

    private static Column<NodeGroup> state(char letter, String name, String header, Function<NodeState, String> word) {
        return Column.<NodeGroup>text(
                        letter, name, header, g -> g.common(node -> word.apply(NodeState.of(node)), "n/a"))
                .sortedBy(NodeGroup::stateRank);
    }

    private static Column<NodeGroup> host(char letter, String name, String header, Function<NodeConfig, String> host) {
        Column<NodeGroup> column = text(letter, name, header, g -> g.common(node -> host.apply(node.config()), ""));
        return column.sortedAs(
                Comparator.comparing(g -> String.valueOf(column.cell().apply(g)), HostList.ORDER));
    }

    private static @Nullable String features(NodeGroup group) {
        return group.common(
                node -> node.config().features().isEmpty()
                        ? null
                        : String.join(",", node.config().features()),
                null);
    }

    private static Optional<NodeStatus.Outage> outage(NodeGroup group) {
        return group.nodes().isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(group.nodes().getFirst().outage());
    }

    private static String limit(@Nullable TimeLimit limit) {
        if (limit == null) return "n/a";
        return limit.isUnlimited() ? INFINITE : Durations.compact(limit);
    }

    private static String jobSize(Partition partition) {
        int least = Math.max(1, partition.minNodes());
        int most = partition.maxNodes();
        if (least == most) return Integer.toString(least);
        return least + "-" + (most == Partition.UNLIMITED_NODES ? INFINITE : Integer.toString(most));
    }

    private static String lowerCase(String word) {
        return word.toLowerCase(Locale.ROOT);
    }
}
