package sluice.web.cluster;

import org.jspecify.annotations.Nullable;
import sluice.model.config.Partition;
import sluice.model.hostlist.HostList;
import sluice.model.time.TimeLimit;
import sluice.web.route.Described;

/** A partition, as the API gives it. */
record PartitionJson(
        String name,
        Partition.State state,
        boolean isDefault,
        @Described("A host list, such as n[1-4].") String nodes,
        int nodeCount,
        @Described("Null for no limit.") @Nullable Long maxTimeSeconds,
        @Nullable Long defaultTimeSeconds,

        @Described("The most that one job may have; null for no limit.") @Nullable
        Integer maxNodes) {

    static PartitionJson of(Partition partition) {
        return new PartitionJson(
                partition.name(),
                partition.state(),
                partition.isDefault(),
                HostList.foldSorted(partition.nodes()),
                partition.nodes().size(),
                seconds(partition.maxTime()),
                seconds(partition.defaultTime()),
                partition.maxNodes() == Partition.UNLIMITED_NODES ? null : partition.maxNodes());
    }

    private static @Nullable Long seconds(@Nullable TimeLimit limit) {
        return limit == null || limit.isUnlimited() ? null : limit.duration().toSeconds();
    }
}
