package sluice.model.account;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Partition;
import sluice.model.config.PriorityConfig;
import sluice.model.gres.Licence;
import sluice.model.job.Job;
import sluice.model.job.Run;
import sluice.model.resource.Totals;
import sluice.model.resource.Tres;

/** What a job is charged each second: its CPUs, or its resources by its partition's TRESBillingWeights. */
public final class Billing {
    private Billing() {}

    /** Its size with its billing. The partition is null if it no longer exists. */
    public static Amounts size(
            Totals totals, List<Licence> licences, @Nullable Partition partition, ClusterConfig config) {
        return billed(Amounts.of(totals, licences), partition, config);
    }

    public static Amounts billed(Amounts size, @Nullable Partition partition, ClusterConfig config) {
        if (partition == null || partition.billingWeights().isEmpty())
            return size.with(Amounts.BILLING, size.get(Amounts.CPU));
        boolean largestOnly = config.priority().flags().contains(PriorityConfig.Flag.MAX_TRES);
        double onNodes = 0;
        double elsewhere = 0;
        for (var weight : partition.billingWeights().entrySet()) {
            double part = size.get(weight.getKey()) * weight.getValue();
            if (Amounts.typeOf(weight.getKey()) == Tres.Type.LICENSE) elsewhere += part;
            else onNodes = largestOnly ? Math.max(onNodes, part) : onNodes + part;
        }
        return size.with(Amounts.BILLING, onNodes + elsewhere);
    }

    /** What it was given, else what it asks for in its first partition. */
    public static Amounts size(Job job, ClusterConfig config) {
        return size(job.size(), job.spec().resources().licences(), partitionOf(job, config), config);
    }

    /** These totals of the job as commands list them, with its billing by its partition's weights. */
    public static Tres tres(Job job, Totals totals, ClusterConfig config) {
        List<Licence> licences = job.spec().resources().licences();
        Partition partition = partitionOf(job, config);
        Tres plain = Tres.of(totals, licences);
        if (partition == null || partition.billingWeights().isEmpty()) return plain;
        var billing = new Tres.Item(Tres.Type.BILLING, "", (long)
                size(totals, licences, partition, config).get(Amounts.BILLING));
        return new Tres(plain.items().stream()
                .map(item -> item.type() == Tres.Type.BILLING ? billing : item)
                .toList());
    }

    private static @Nullable Partition partitionOf(Job job, ClusterConfig config) {
        Run run = job.run();
        String name = run != null
                ? run.allocation().partition()
                : job.spec().partitions().getFirst();
        for (Partition each : config.partitions()) if (each.name().equals(name)) return each;
        return null;
    }
}
