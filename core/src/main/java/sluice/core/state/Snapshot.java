package sluice.core.state;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.accounts.Ledger;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.Run;
import sluice.model.node.Contact;
import sluice.model.node.Hosting;
import sluice.model.node.Member;
import sluice.model.node.NodeStatus;
import sluice.model.resource.NodeShare;
import sluice.model.step.Step;
import sluice.model.step.StepKey;

/** The live state at one moment. It is immutable, so the core decides on it and any thread may read it. */
@RecordBuilder
public record Snapshot(
        ClusterConfig config,
        IdMap<Job> jobs,
        IdMap<Family> families,
        IdMap<List<Step>> steps,
        IdMap<Node> nodes,
        Map<String, Integer> nodeIndex,
        Map<String, Integer> licencesInUse,
        Registry registry,
        Ledger ledger,
        int lastJobId)
        implements SnapshotBuilder.With {

    public @Nullable Job job(JobId id) {
        return jobs.get(id.value());
    }

    /** The jobs that hold resources, by id. It does not go through those that wait. */
    public Stream<Job> started() {
        return ledger.tenancies()
                .map(tenancy -> Objects.requireNonNull(job(tenancy.job().id())));
    }

    public Family family(JobId id) {
        return Objects.requireNonNullElse(families.get(id.value()), Family.NONE);
    }

    /** The live records that it matches, by id. */
    public Stream<Job> matching(JobRef ref) {
        Family family = family(ref.id());
        Stream<JobId> ids = family.members().isEmpty() ? Stream.of(ref.id()) : family.candidates(ref.tasks());
        return ids.flatMap(id -> Stream.ofNullable(job(id))).filter(ref::matches);
    }

    /** Whether it matches a live record. */
    public boolean hasAny(JobRef ref) {
        Job job = job(ref.id());
        return (job != null && ref.matches(job)) || matching(ref).findAny().isPresent();
    }

    /** The live components of its heterogeneous job, or just itself. */
    public List<Job> components(Job job) {
        return job.het() == null
                ? List.of(job)
                : matching(JobRef.of(job.family())).toList();
    }

    public List<Step> stepsOf(JobId job) {
        return Objects.requireNonNullElse(steps.get(job.value()), List.of());
    }

    public @Nullable Step step(StepKey key) {
        for (Step step : stepsOf(key.job())) if (step.key().equals(key)) return step;
        return null;
    }

    public @Nullable Node node(String name) {
        Integer index = nodeIndex.get(name);
        return index == null ? null : nodes.get(index);
    }

    /** Whether the node's agent is in another process than the controller, and so may go away. */
    public boolean isRemote(String node) {
        return member(node) != null || registry().get(Hosting.class, node) != null;
    }

    public @Nullable Member member(String name) {
        return registry.get(Member.class, name);
    }

    public @Nullable Partition partition(String name) {
        for (Partition partition : config.partitions()) if (partition.name().equals(name)) return partition;
        return null;
    }

    public Stream<Node> nodesOf(Partition partition) {
        return partition.nodes().stream().flatMap(name -> Stream.ofNullable(node(name)));
    }

    /** Whether this id was ever given to a job. */
    public boolean issued(JobId id) {
        return id.value() > 0 && id.value() <= lastJobId;
    }

    /** The snapshot with this version of a job in place of the one that it has. */
    Snapshot with(Job job) {
        int id = job.id().value();
        Job old = job(job.id());
        Snapshot next = old == null ? this : count(old, -1);
        if (!job.hasEnded()) next = next.count(job, 1);
        return next.withJobs(job.hasEnded() ? jobs.without(id) : jobs.with(id, job))
                .withLedger(ledger.with(old, job))
                .withLastJobId(Math.max(lastJobId, id));
    }

    Snapshot with(Step step) {
        int id = step.key().job().value();
        var live = new ArrayList<>(stepsOf(step.key().job()));
        live.removeIf(other -> other.key().equals(step.key()));
        if (step.ending() == null) live.add(step);
        live.sort(Comparator.comparing(each -> each.key().step()));
        return withSteps(live.isEmpty() ? steps.without(id) : steps.with(id, List.copyOf(live)));
    }

    /** The snapshot under another configuration. A node that stays keeps its status and its tenants, but not its index. */
    Snapshot under(ClusterConfig next) {
        IdMap<Node> kept = IdMap.empty();
        var index = new HashMap<String, Integer>();
        for (NodeConfig each : next.nodes()) {
            Node old = node(each.name());
            int place = index.size();
            index.put(each.name(), place);
            kept = kept.with(
                    place,
                    old == null
                            ? new Node(place, each, NodeStatus.fresh(each), Contact.AWAITED, List.of())
                            : old.withIndex(place).withConfig(each));
        }
        // Not Map.copyOf, which probes far for names that differ only in their last digits.
        return withConfig(next).withNodes(kept).withNodeIndex(Collections.unmodifiableMap(index));
    }

    Snapshot withNode(String name, UnaryOperator<Node> change) {
        Node node = node(name);
        return node == null ? this : withNodes(nodes.with(node.index(), change.apply(node)));
    }

    /** Adds the job to its family, its nodes and the licences in use, or with a sign of -1 takes it out of them. */
    private Snapshot count(Job job, int sign) {
        Run run = job.run();
        Snapshot next = job.array() == null && job.het() == null ? this : countInFamily(job, sign);
        if (run == null) return next;
        Instant limit =
                Objects.requireNonNullElse(job.limitFalls(), run.started().plus(Node.HORIZON));
        Instant graceEnds = job.graceEnds();
        Instant until = graceEnds != null && graceEnds.isBefore(limit) ? graceEnds : limit;
        for (NodeShare share : run.allocation().shares()) {
            next = next.withNode(
                    share.node(),
                    node -> sign > 0 ? node.plus(Node.Tenant.of(job, share, until)) : node.minus(job.id()));
        }
        if (job.spec().resources().licences().isEmpty()) return next;
        var inUse = new HashMap<>(licencesInUse);
        job.spec().resources().licences().forEach(held -> inUse.merge(held.name(), sign * held.count(), Integer::sum));
        return next.withLicencesInUse(Map.copyOf(inUse));
    }

    private Snapshot countInFamily(Job job, int sign) {
        Family family =
                sign > 0 ? family(job.family()).with(job) : family(job.family()).without(job);
        int key = job.family().value();
        return withFamilies(family.members().isEmpty() ? families.without(key) : families.with(key, family));
    }
}
