package sluice.model.account;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.resource.Totals;
import sluice.model.resource.Tres;

/** A number for each trackable resource, by its key: a job's size, a sum of sizes, or those times seconds. */
public record Amounts(Map<String, Double> byKey) {
    public static final Amounts NONE = new Amounts(Map.of());

    public static final String CPU = "cpu";
    public static final String MEMORY = "mem";
    public static final String NODE = "node";
    public static final String BILLING = "billing";

    /** No resource: each job is one, so that over time it gives wall-clock seconds. */
    public static final String JOBS = "";

    /** Slurm's own resources in the order of their numbers, then the rest by name. */
    public static final Comparator<String> TRES_ORDER =
            Comparator.comparing(Amounts::typeOf).thenComparing(Comparator.naturalOrder());

    /** What adding and taking away the same fractions may leave. */
    private static final double ROUNDING_ERROR = 1e-6;

    /** A generic resource counts under its name, and again under its type. Billing is left to {@link Billing}. */
    public static Amounts of(Totals totals, List<Licence> licences) {
        var amounts = new HashMap<String, Double>();
        amounts.put(JOBS, 1.0);
        amounts.put(CPU, (double) totals.cpus());
        amounts.put(NODE, (double) totals.nodes());
        if (totals.memoryMiB() > 0) amounts.put(MEMORY, (double) totals.memoryMiB());
        for (Gres gres : totals.gres()) {
            amounts.merge("gres/" + gres.name(), (double) gres.count(), Double::sum);
            String type = gres.type();
            if (type != null)
                amounts.merge(lowerCase("gres/" + gres.name() + ":" + type), (double) gres.count(), Double::sum);
        }
        licences.forEach(
                each -> amounts.merge(lowerCase("license/" + each.name()), (double) each.count(), Double::sum));
        return new Amounts(amounts);
    }

    /** All that these nodes have, with these licences. */
    public static Amounts ofNodes(List<NodeConfig> nodes, List<Licence> licences) {
        long cpus = nodes.stream().mapToLong(NodeConfig::cpus).sum();
        long memoryMiB = nodes.stream().mapToLong(NodeConfig::memoryMiB).sum();
        List<Gres> gres = nodes.stream().flatMap(node -> node.gres().stream()).toList();
        return of(new Totals(nodes.size(), 0, cpus, memoryMiB, gres), licences);
    }

    /** A key that names no kind of resource counts as a generic one. */
    public static Tres.Type typeOf(String key) {
        for (Tres.Type type : Tres.Type.values()) {
            if (key.regionMatches(true, 0, type.name(), 0, type.name().length())) return type;
        }
        return Tres.Type.GRES;
    }

    public double get(String key) {
        return byKey.getOrDefault(key, 0.0);
    }

    public boolean isEmpty() {
        return byKey.isEmpty();
    }

    public Amounts with(String key, double value) {
        var next = new HashMap<>(byKey);
        next.put(key, value);
        return new Amounts(next);
    }

    public Amounts times(double factor) {
        return factor == 1 ? this : NONE.plus(this, factor);
    }

    /** This and so many times {@code other}. What falls to nothing, or below, is left out. */
    public Amounts plus(Amounts other, double factor) {
        if (other.isEmpty() || factor == 0) return this;
        var sum = new HashMap<>(byKey);
        other.byKey.forEach((key, value) -> {
            double total = get(key) + value * factor;
            if (total > ROUNDING_ERROR) sum.put(key, total);
            else sum.remove(key);
        });
        return new Amounts(sum);
    }

    private static String lowerCase(String key) {
        return key.toLowerCase(Locale.ROOT);
    }
}
