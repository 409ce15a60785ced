package sluice.core.priority;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import sluice.core.accounts.Ledger;
import sluice.core.accounts.Rulebook;
import sluice.core.accounts.Terms;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.account.AccountRecords;
import sluice.model.account.Amounts;
import sluice.model.account.Association;
import sluice.model.account.Holder;
import sluice.model.account.PriorityParts;
import sluice.model.account.Qos;
import sluice.model.account.Share;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Partition;
import sluice.model.config.PriorityConfig;
import sluice.model.job.Job;
import sluice.model.job.Standing;
import sluice.model.resource.Totals;

/** The multifactor formula, with what it needs of the cluster as of one moment. It is immutable. */
final class Factors {
    private final Ledger ledger;
    private final ClusterConfig config;
    private final PriorityConfig weights;
    private final Instant moment;
    private final Map<Holder, Double> fairShares = new HashMap<>();
    private final Map<String, Partition> partitions = new HashMap<>();
    private final Map<String, Amounts> capacities = new HashMap<>();
    private final Amounts whole;
    private final double topAssociation;
    private final double topPartition;
    private final double topQos;

    Factors(Snapshot cluster, Instant now) {
        ledger = cluster.ledger();
        config = cluster.config();
        weights = config.priority();
        moment = now;
        if (weights.fairShareWeight() > 0) {
            for (Share share : ShareTree.of(cluster, now))
                fairShares.put(share.association().holder(), share.factor());
        }
        for (Partition each : config.partitions()) {
            partitions.put(each.name(), each);
            if (weights.tresWeights().isEmpty()) continue;
            capacities.put(
                    each.name(),
                    Amounts.ofNodes(cluster.nodesOf(each).map(Node::config).toList(), config.licences()));
        }
        whole = weights.sizeWeight() > 0 ? Amounts.ofNodes(config.nodes(), List.of()) : Amounts.NONE;
        AccountRecords records = ledger.directory().records();
        topAssociation = top(PriorityConfig.Flag.NO_NORMAL_ASSOC, records.associations(), Factors::priorityOf);
        topPartition = top(PriorityConfig.Flag.NO_NORMAL_PART, config.partitions(), Partition::priorityJobFactor);
        topQos = top(PriorityConfig.Flag.NO_NORMAL_QOS, records.qos(), Qos::priority);
    }

    boolean follows(Rulebook rules) {
        return ledger.rules() == rules;
    }

    boolean changeWithTime() {
        return weights.ageWeight() > 0 || weights.fairShareWeight() > 0;
    }

    long sum(Job job, String partition) {
        PriorityParts parts = parts(job, partition, 0);
        double sum = parts.age() * (double) weights.ageWeight()
                + parts.association() * (double) weights.associationWeight()
                + parts.fairShare() * (double) weights.fairShareWeight()
                + parts.size() * (double) weights.sizeWeight()
                + parts.partitionFactor() * (double) weights.partitionWeight()
                + parts.qos() * (double) weights.qosWeight();
        for (var weight : weights.tresWeights().entrySet())
            sum += parts.tres().get(weight.getKey()) * weight.getValue();
        return (long) Math.min(sum, (double) Standing.MAX_PRIORITY);
    }

    PriorityParts parts(Job job, String name, long priority) {
        Terms terms = ledger.terms(job, name);
        Partition partition = partitions.get(name);
        Totals asked = job.requested();
        return new PriorityParts(
                job,
                name,
                priority,
                age(job),
                (double) priorityOf(terms.association()) / topAssociation,
                // Whoever is not in the tree has used nothing, and so ranks first.
                fairShares.getOrDefault(terms.association().holder(), 1.0),
                weights.sizeWeight() > 0 ? size(job, asked) : 0,
                partition == null ? 0 : partition.priorityJobFactor() / topPartition,
                (double) terms.qos().priority() / topQos,
                tres(job, asked, name));
    }

    private double age(Job job) {
        long waited = Duration.between(Ranks.place(job, config).since(), moment).toSeconds();
        return Math.clamp(waited / (double) Math.max(1, weights.maxAge().toSeconds()), 0, 1);
    }

    /** The mean of its parts of the cluster's nodes and CPUs. */
    private double size(Job job, Totals asked) {
        double cpus = (double) asked.cpus() / Math.max(1, whole.get(Amounts.CPU));
        double size = weights.flags().contains(PriorityConfig.Flag.SMALL_RELATIVE_TO_TIME)
                ? cpus / Math.max(1, job.spec().timing().limit().minutes())
                : (cpus + asked.nodes() / Math.max(1, whole.get(Amounts.NODE))) / 2;
        return Math.clamp(weights.favourSmall() ? 1 - size : size, 0, 1);
    }

    private Amounts tres(Job job, Totals asked, String partition) {
        if (weights.tresWeights().isEmpty()) return Amounts.NONE;
        Amounts size = Amounts.of(asked, job.spec().resources().licences());
        Amounts capacity = capacities.getOrDefault(partition, Amounts.NONE);
        boolean raw = weights.flags().contains(PriorityConfig.Flag.NO_NORMAL_TRES);
        var factors = new HashMap<String, Double>();
        for (String tres : weights.tresWeights().keySet()) {
            if (size.get(tres) > 0 && capacity.get(tres) > 0)
                factors.put(tres, size.get(tres) / (raw ? 1 : capacity.get(tres)));
        }
        return new Amounts(factors);
    }

    /** What a factor is divided by. */
    private <T> double top(PriorityConfig.Flag raw, List<T> all, ToLongFunction<T> value) {
        return weights.flags().contains(raw)
                ? 1
                : (double) Math.max(1, all.stream().mapToLong(value).max().orElse(1));
    }

    private static long priorityOf(Association association) {
        return Objects.requireNonNullElse(association.priority(), 0L);
    }
}
