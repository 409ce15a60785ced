package sluice.model.resource;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.size.SizeStyle;

/** Trackable resources, in the order that squeue and scontrol list them. What there is none of is left out. */
public record Tres(List<Item> items) {
    public static final Tres NONE = new Tres(List.of());

    /** The kinds, in the order of Slurm's fixed numbers for them. Memory is counted in MiB. */
    public enum Type {
        CPU,
        MEM,
        ENERGY,
        NODE,
        BILLING,
        GRES,
        LICENSE;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** {@code name} is empty except for a generic resource or a licence. */
    public record Item(Type type, String name, long count) {
        public String key() {
            return name.isEmpty() ? type.word() : type.word() + "/" + name;
        }

        private String format(SizeStyle sizes) {
            return key() + "=" + (type == Type.MEM ? sizes.formatMiB(count) : Long.toString(count));
        }
    }

    public Tres {
        items = items.stream().filter(item -> item.count() > 0).toList();
    }

    /** A job's or a partition's. Billing is the count of CPUs, and a generic resource is summed over its types. */
    public static Tres of(Totals totals, List<Licence> licences) {
        var items = new ArrayList<>(List.of(
                new Item(Type.CPU, "", totals.cpus()),
                new Item(Type.MEM, "", totals.memoryMiB()),
                new Item(Type.NODE, "", totals.nodes()),
                new Item(Type.BILLING, "", totals.cpus())));
        Map<String, Long> gres = new LinkedHashMap<>();
        totals.gres().forEach(each -> gres.merge(each.name(), each.count(), Long::sum));
        gres.forEach((name, count) -> items.add(new Item(Type.GRES, name, count)));
        licences.forEach(licence -> items.add(new Item(Type.LICENSE, licence.name(), licence.count())));
        return new Tres(items);
    }

    /** A step's, which is not billed. */
    public static Tres ofStep(Totals totals) {
        return of(totals, List.of()).without(Type.BILLING);
    }

    /** All that a node has: its CfgTRES. */
    public static Tres ofNode(NodeConfig node) {
        return ofNodes(List.of(node)).without(Type.NODE);
    }

    /** All that a partition of these nodes has. */
    public static Tres ofNodes(List<NodeConfig> nodes) {
        long cpus = nodes.stream().mapToLong(NodeConfig::cpus).sum();
        long memoryMiB = nodes.stream().mapToLong(NodeConfig::memoryMiB).sum();
        List<Gres> gres = nodes.stream().flatMap(node -> node.gres().stream()).toList();
        return of(new Totals(nodes.size(), 0, cpus, memoryMiB, gres), List.of());
    }

    /** What is in use on a node: its AllocTRES. */
    public static Tres ofShare(NodeShare allocated) {
        return ofStep(Totals.of(List.of(allocated))).without(Type.NODE);
    }

    private Tres without(Type type) {
        return new Tres(items.stream().filter(item -> item.type() != type).toList());
    }

    /** As squeue and scontrol print it: {@code cpu=2,mem=2G,node=1,billing=2,gres/gpu=1}. */
    public String format(SizeStyle sizes) {
        return items.stream().map(item -> item.format(sizes)).collect(Collectors.joining(","));
    }

    /** As sacct prints it: {@code billing=2,cpu=2,gres/gpu=1,mem=2G,node=1}. */
    public String formatSorted(SizeStyle sizes) {
        return items.stream().map(item -> item.format(sizes)).sorted().collect(Collectors.joining(","));
    }

    @Override
    public String toString() {
        return format(SizeStyle.EXACT);
    }
}
