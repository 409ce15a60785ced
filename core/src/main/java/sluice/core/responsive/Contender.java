package sluice.core.responsive;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import sluice.core.placement.NodeGroup;
import sluice.core.placement.NodeTable;
import sluice.core.priority.Ranks;
import sluice.core.state.Snapshot;
import sluice.model.config.PriorityConfig;
import sluice.model.job.Job;
import sluice.model.resource.Resources;
import sluice.model.resource.Totals;

/**
 * A waiting job as the policy weighs it.
 *
 * @param nodes those of its partitions
 * @param share the largest part that it takes of their CPUs, memory, GPUs or whole nodes
 * @param merit its priority without the part that comes from waiting, which the policy counts in its own way; at least 1
 */
record Contender(NodeGroup nodes, double share, Expectation expectation, double merit, double waitedSeconds) {
    /** Even one CPU that is taken at the wrong moment keeps a wide job waiting, and the room that it has gathered idle. */
    private static final double LEAST_NUISANCE_SHARE = 0.03;

    static Contender of(Job job, Snapshot cluster, NodeTable table, Ranks ranks, Instant now) {
        List<String> partitions = job.spec().partitions();
        NodeGroup nodes = table.ofPartitions(partitions);
        PriorityConfig weights = cluster.config().priority();
        double age =
                weights.isWeighted() ? ranks.parts(job, partitions.getFirst()).age() * (double) weights.ageWeight() : 0;
        Instant since = Objects.requireNonNullElse(job.eligible(), job.submitted());
        return new Contender(
                nodes,
                share(job, nodes, cluster),
                Expectation.of(job, Learning.recentRuns(cluster, job.owner().uid())),
                Math.max(1, (double) ranks.priority(job) - age),
                (double) Math.max(0, now.getEpochSecond() - since.getEpochSecond()));
    }

    /** What it takes from the others for the slowdown that starting it saves: Smith's rule, so the lowest goes first. */
    double cost() {
        return share * expectation.seconds() / expectation.urgency();
    }

    /** For a job that takes the whole partition, about its run time. */
    double nuisanceSeconds() {
        return Math.sqrt((share + LEAST_NUISANCE_SHARE) * expectation.seconds() / expectation.urgency());
    }

    private static double share(Job job, NodeGroup nodes, Snapshot cluster) {
        Totals asked = job.requested();
        double share = Math.max(part(asked.cpus(), nodes.cpus()), part(asked.gpus(), nodes.gpus()));
        if (cluster.config().memoryConsumable()) share = Math.max(share, part(asked.memoryMiB(), nodes.memoryMiB()));
        boolean wholeNodes =
                cluster.config().wholeNodes() || job.spec().resources().sharing() == Resources.Sharing.EXCLUSIVE;
        return wholeNodes ? Math.max(share, part(asked.nodes(), nodes.size())) : share;
    }

    private static double part(long asked, long all) {
        return (double) asked / (double) Math.max(1, all);
    }
}
