package sluice.core.limits;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.core.accounts.Ledger;
import sluice.core.accounts.Tally;
import sluice.core.accounts.Terms;
import sluice.core.state.Snapshot;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.resource.Allocation;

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
                : new Claim(job, terms, partition, null, cluster, now).blocking(cluster.ledger());
    }

    /** By what was found for each component, which may be more than it asked for, with all of them counted together. */
    public static @Nullable Block blocking(
            List<Job> components, List<Allocation> found, Snapshot cluster, Instant now) {
        Ledger ledger = cluster.ledger();
        for (int i = 0; i < components.size(); i++) {
            Job job = components.get(i);
            Allocation allocation = found.get(i);
            Terms terms = ledger.terms(job, allocation.partition());
            if (!terms.bounds().isEmpty()) {
                Partition partition = Objects.requireNonNull(cluster.partition(allocation.partition()));
                Block block = new Claim(job, terms, partition, allocation, cluster, now).blocking(ledger);
                if (block != null) return block;
            }
            if (i + 1 < components.size()) {
                ledger = ledger.with(
                        cluster.job(job.id()), job.withPhase(new Phase.Running(Run.starting(allocation, now))));
            }
        }
        return null;
    }

    /**
     * The nodes that the job must keep to, or null if it may have any. A limit on nodes counts each once, however many
     * jobs share it: so one that is reached still leaves the room on those that are in use.
     */
    public static @Nullable Set<String> onlyNodes(Job job, Partition partition, Snapshot cluster) {
        Set<String> only = null;
        for (Terms.Bound bound : cluster.ledger().terms(job, partition.name()).bounds()) {
            Tally tally = cluster.ledger().tally(bound.holder());
            if (!Claim.countsDistinctNodes(bound.cap())
                    || tally.nodeCount() < bound.cap().value()) continue;
            Set<String> inUse =
                    tally.nodes().entries().map(Map.Entry::getKey).collect(Collectors.toCollection(HashSet::new));
            if (only != null) inUse.retainAll(only);
            only = inUse;
        }
        return only;
    }
}
