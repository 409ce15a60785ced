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
        Amounts size = Amounts.of(totals, licences);
        if (partition == null || partition.billingWeights().isEmpty())
            return size.with(Amounts.BILLING, (double) totals.cpus());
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
        Run run = job.run();
        String name = run != null
                ? run.allocation().partition()
                : job.spec().partitions().getFirst();
        Partition partition = null;
        for (Partition each : config.partitions()) if (each.name().equals(name)) partition = each;
        return size(job.size(), job.spec().resources().licences(), partition, config);
    }
}
