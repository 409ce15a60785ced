package sluice.core.schedule;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sluice.core.placement.NodeGroup;
import sluice.core.placement.NodeTable;
import sluice.model.job.Job;

/**
 * What the jobs that a pass has left waiting could come to need. A job that wants none of it delays nobody, so a backlog
 * in one partition does not make every start in another wait for its reservations.
 */
final class Overtaken {
    private final NodeTable table;
    private final Set<List<String>> partitions = new HashSet<>();
    private List<String> latest = List.of();
    private boolean anyLicensed;
    private boolean anyHeterogeneous;

    Overtaken(NodeTable table) {
        this.table = table;
    }

    void add(Job job) {
        List<String> names = job.spec().partitions();
        if (!names.equals(latest)) partitions.add(names);
        latest = names;
        anyLicensed |= !job.spec().resources().licences().isEmpty();
        anyHeterogeneous |= job.het() != null;
    }

    boolean mayBeDelayedBy(Job job) {
        if (partitions.isEmpty()) return false;
        if (anyHeterogeneous
                || job.het() != null
                || partitions.contains(job.spec().partitions())) return true;
        if (anyLicensed && !job.spec().resources().licences().isEmpty()) return true;
        NodeGroup nodes = table.ofPartitions(job.spec().partitions());
        return partitions.stream().anyMatch(names -> table.ofPartitions(names).overlaps(nodes));
    }
}
