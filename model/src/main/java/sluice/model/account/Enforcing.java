package sluice.model.account;

import java.util.List;
import sluice.model.config.ClusterConfig;
import sluice.model.job.Labels;

/** What of the accounts holds. A slurm.conf says so by AccountingStorageEnforce; without one, what was set holds. */
public final class Enforcing {
    private Enforcing() {}

    public static boolean limits(ClusterConfig config) {
        return config.detected() || config.enforcement().limits();
    }

    /** Whether a job with this association must keep to the QOS that it lists. */
    public static boolean qosList(ClusterConfig config, Directory directory, Association association) {
        if (!config.detected()) return config.enforcement().qos();
        return directory.lineage(association).stream()
                .anyMatch(level -> level.isRoot()
                        ? !level.qos().equals(List.of(Labels.DEFAULT_QOS))
                        : !level.qos().isEmpty());
    }
}
