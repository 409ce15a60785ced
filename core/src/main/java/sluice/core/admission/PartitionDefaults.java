package sluice.core.admission;

import sluice.model.config.ClusterConfig;
import sluice.model.config.Partition;
import sluice.model.gres.Gres;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;

/** Adds to a request what its partition, or else the cluster, gives a job that does not say. */
final class PartitionDefaults {
    private PartitionDefaults() {}

    static Resources apply(Resources asked, Partition partition, ClusterConfig config) {
        Resources resources = asked;
        int cpusPerGpu = partition.defaultCpusPerGpu() > 0 ? partition.defaultCpusPerGpu() : config.defaultCpusPerGpu();
        GresRequest gres = asked.gres();
        if (cpusPerGpu > 0
                && gres.cpusPerGpu() == 0
                && asked.cpusPerTask() == 0
                && gres.all().anyMatch(Gres::isGpu)) resources = resources.withGres(gres.withCpusPerGpu(cpusPerGpu));
        if (partition.exclusiveUser() && asked.sharing() != Resources.Sharing.EXCLUSIVE)
            resources = resources.withSharing(Resources.Sharing.SAME_USER);
        return resources;
    }
}
