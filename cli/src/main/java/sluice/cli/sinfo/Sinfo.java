package sluice.cli.sinfo;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import sluice.api.Cluster;
import sluice.api.NodeView;
import sluice.cli.command.Context;
import sluice.cli.command.JsonOption;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.table.Column;
import sluice.cli.table.Layout;
import sluice.cli.table.Listing;
import sluice.cli.table.Viewing;
import sluice.model.config.Partition;
import sluice.model.reservation.Reservation;
import sluice.model.size.SizeStyle;

/** Lists partitions and nodes. Nodes share a row when they are equal in every column that is shown. */
public final class Sinfo implements UserCommand {
    /** The least width of the two columns that grow to fit their longest name. */
    private static final int NAME_WIDTH = 9;

    @Override
    public OptionTable<?> options() {
        return SinfoOptions.TABLE;
    }

    @Override
    public int run(Context context) {
        var options = new SinfoOptions();
        Listing listing = options.listing;
        List<String> operands = listing.parse(context, SinfoOptions.TABLE, options);
        if (!operands.isEmpty()) {
            context.explain("'" + operands.getFirst()
                    + "' is not an option and has no effect. Use -p for partitions and -n for nodes.");
        }
        if (options.reservations) {
            listing.repeat(context, () -> {
                List<Reservation> all = context.cluster().reservations();
                if (listing.json()) JsonOption.document(context).reservations(all);
                else
                    context.terminal()
                            .out(ReservationList.of(
                                    all, Viewing.of(context, SizeStyle.EXACT, false), listing.header()));
            });
            return 0;
        }
        if (listing.json()) {
            listing.repeat(
                    context,
                    () -> JsonOption.document(context)
                            .nodeGroups(shown(options, context.cluster()), admitted(options, context.cluster())));
            return 0;
        }
        Layout<NodeGroup> layout = listing.layout(
                NodeColumns.TABLE,
                usualFormat(options, context.cluster()),
                letter -> context.terminal().err("Invalid node format specification: " + letter + "\n"),
                name -> context.error("Invalid job format specification: " + name));
        Comparator<NodeGroup> inFileOrder = Comparator.comparingInt(
                group -> group.viewing().config().partitions().indexOf(group.partition()));
        Comparator<NodeGroup> order = NodeColumns.TABLE.order(
                listing.sort().orElse(options.nodeRows ? "N" : "#P,-t"), Map.of("#P", inFileOrder));
        listing.print(
                context,
                layout,
                () -> groups(context, options, layout.columns()).stream().sorted(order));
        return 0;
    }

    private static String usualFormat(SinfoOptions options, Cluster cluster) {
        int partitionWidth = fitting(
                shown(options, cluster).stream().mapToInt(each -> each.name().length() + (each.isDefault() ? 1 : 0)));
        String partition = "%" + partitionWidth + "P";
        boolean detailed = options.listing.detailed();
        if (options.summary) return partition + " %.5a %.10l %.16F %N";
        if (options.nodeRows) {
            int nodeWidth = fitting(cluster.config().nodes().stream()
                    .mapToInt(each -> each.name().length()));
            return "%" + nodeWidth + "N %.6D %." + partitionWidth
                    + (detailed ? "P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E" : "P %6t");
        }
        if (options.reasons) return detailed ? "%20E %12U %19H %6t %N" : "%20E %9u %19H %N";
        return partition
                + (detailed ? " %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %.11i %N" : " %.5a %.10l %.6D %.6t %N");
    }

    private static int fitting(IntStream lengths) {
        return lengths.reduce(NAME_WIDTH, Math::max);
    }

    private static List<Partition> shown(SinfoOptions options, Cluster cluster) {
        List<String> named = options.partitions;
        boolean hiddenToo = options.listing.hiddenToo() || cluster.caller().administrator();
        return cluster.config().partitions().stream()
                .filter(partition ->
                        named == null ? hiddenToo || !partition.hidden() : named.contains(partition.name()))
                .toList();
    }

    private static List<NodeView> admitted(SinfoOptions options, Cluster cluster) {
        return cluster.nodes().stream().filter(options::admits).toList();
    }

    private static List<NodeGroup> groups(Context context, SinfoOptions options, List<Column<NodeGroup>> columns) {
        Viewing viewing = Viewing.of(context, options.listing.sizes(), false);
        List<Column<NodeGroup>> parting = columns.stream()
                .filter(column ->
                        !NodeColumns.SUMS.contains(column) && (options.exact || !NodeColumns.SIZES.contains(column)))
                .toList();
        boolean everyPartition = !options.nodeRows && !Collections.disjoint(columns, NodeColumns.PARTITION_NAMES);
        List<NodeView> admitted = admitted(options, context.cluster());

        record Forming(Partition partition, Set<NodeView> nodes) {}
        Map<List<String>, Forming> byCells = new LinkedHashMap<>();
        for (Partition partition : shown(options, context.cluster())) {
            List<NodeView> members = admitted.stream()
                    .filter(node -> node.partitions().contains(partition.name()))
                    .toList();
            if (members.isEmpty() && everyPartition)
                byCells.put(List.of("", partition.name(), ""), new Forming(partition, Set.of()));
            for (NodeView node : members) {
                var alone = new NodeGroup(partition, List.of(node), viewing);
                List<String> cells = options.nodeRows
                        ? List.of(node.config().name(), partition.name())
                        : parting.stream()
                                .map(column -> String.valueOf(column.cell().apply(alone)))
                                .toList();
                byCells.computeIfAbsent(cells, _ -> new Forming(partition, new LinkedHashSet<>()))
                        .nodes()
                        .add(node);
            }
        }
        return byCells.values().stream()
                .map(group -> new NodeGroup(group.partition(), List.copyOf(group.nodes()), viewing))
                .toList();
    }
}
