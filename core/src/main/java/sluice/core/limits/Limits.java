package sluice.core.limits;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.core.accounts.Tally;
import sluice.core.accounts.Terms;
import sluice.core.state.Snapshot;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;

/**
 * Which limit, if any, keeps a job from starting now. Any thread may ask. The answer is the same for jobs of one owner,
 * account, QOS and request, and a job that starts can only turn it from yes to no.
 */
public final class Limits {
    private Limits() {}

    /** By what the job asks for, before it is placed. */
    public static @Nullable Block blocking(Job job, Partition partition, Snapshot cluster, Instant now) {
        Terms terms = cluster.ledger().terms(job, partition.name());
        Terms.Bar bar = terms.bar();
        if (bar != null) return new Block(bar.reason(), bar.refusal().cause());
        return terms.bounds().isEmpty()
                ? null
                : new Claim(job, terms, partition, null, cluster, now).blocking(terms.bounds(), cluster.ledger());
    }

    /**
     * The nodes that the job must keep to, or null if it may have any. A limit on nodes counts each once, however many
     * jobs share it: so one that is reached still leaves the room on those that are in use.
     */
    public static @Nullable Set<String> onlyNodes(Job job, Partition partition, Snapshot cluster) {
        return confinement(job, partition.name(), List.of(), cluster);
    }

    /**
     * Where to look instead if an allocation has more new nodes than a limit leaves: on those that are in use, and on as
     * many of its own as are allowed, the largest shares first. Null if it has not.
     */
    public static @Nullable Set<String> fewerNewNodes(Job job, Allocation found, Snapshot cluster) {
        if (found.shares().size() == 1) return null;
        Set<String> only = confinement(job, found.partition(), found.shares(), cluster);
        return only == null || only.containsAll(found.nodeNames()) ? null : only;
    }

    private static @Nullable Set<String> confinement(
            Job job, String partition, List<NodeShare> wanted, Snapshot cluster) {
        Set<String> only = null;
        for (Terms.Bound bound : cluster.ledger().terms(job, partition).bounds()) {
            if (!Claim.countsDistinctNodes(bound.cap())) continue;
            Tally tally = cluster.ledger().tally(bound.holder());
            long left = Math.max(0, bound.cap().value() - tally.nodeCount());
            if (left > wanted.size()) continue;
            Set<String> allowed =
                    tally.nodes().entries().map(Map.Entry::getKey).collect(Collectors.toCollection(HashSet::new));
            wanted.stream()
                    .filter(share -> tally.nodes().get(share.node()) == null)
                    .sorted(Comparator.comparingInt(NodeShare::cpus).reversed())
                    .limit(left)
                    .forEach(share -> allowed.add(share.node()));
            if (only != null) allowed.retainAll(only);
            only = allowed;
        }
        return only;
    }
}
