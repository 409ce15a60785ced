package sluice.core.preemption;

import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import sluice.core.plan.Slot;
import sluice.core.schedule.Preemptor;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.config.Partition;
import sluice.model.config.Preemption.Mode;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.resource.NodeShare;

/** Looks for room for one job in one of its partitions, at the least cost to others. It changes nothing, and is used once. */
final class RoomSearch {
    /** Beyond so many victims, no search is made for those that could be spared after all. */
    private static final int MAX_SECOND_THOUGHTS = 64;

    private final Snapshot cluster;
    private final Precedence precedence;
    private final Job job;
    private final Partition partition;
    private final Preemptor.Fit plan;
    private final List<Job> tenants;
    private final Set<JobId> leaving = new HashSet<>();
    /** In the order in which they give way. */
    private final Map<JobId, Mode> candidates = new LinkedHashMap<>();

    private Set<JobId> sharers = Set.of();

    /**
     * @param victims in the order in which they give way
     * @param awaited those in the way that are leaving already
     * @param atOnce whether nobody has to leave first
     */
    record Room(Slot slot, Map<JobId, Mode> victims, List<JobId> awaited, boolean atOnce) {}

    RoomSearch(Snapshot cluster, Precedence precedence, Job job, Partition partition, Preemptor.Fit plan) {
        this.cluster = cluster;
        this.precedence = precedence;
        this.job = job;
        this.partition = partition;
        this.plan = plan;
        tenants = cluster.nodesOf(partition)
                .flatMap(node -> node.tenants().stream())
                .map(Node.Tenant::job)
                .distinct()
                .map(this::running)
                .sorted(precedence.orderOfGivingWay())
                .toList();
    }

    @Nullable
    Room find(Instant now) {
        Room shared = Precedence.shares(job, partition) ? share() : null;
        return shared == null && precedence.outranksAny(job, partition) ? displace(now) : shared;
    }

    /** On the CPUs that the fewest jobs have already. */
    private @Nullable Room share() {
        IntPredicate fitsWith = jobsPerCpu -> {
            sharers = sharers(jobsPerCpu);
            return fit(List.of()) != null;
        };
        int most = partition.sharing().jobs();
        if (!fitsWith.test(most) || !fitsWith.test(least(2, most, fitsWith))) return null;
        return new Room(Objects.requireNonNull(fit(List.of())), Map.of(), List.of(), true);
    }

    /** The jobs whose CPUs count as free: on no node do they have more than the further layers hold. */
    private Set<JobId> sharers(int jobsPerCpu) {
        var lent = new HashMap<String, Long>();
        var chosen = new HashSet<JobId>();
        for (Job other : tenants) {
            if (!other.partition().equals(partition.name())
                    || other.ending() != null
                    || !Precedence.shares(other, partition)) continue;
            List<NodeShare> shares =
                    Objects.requireNonNull(other.run()).allocation().shares();
            if (shares.stream()
                    .anyMatch(share -> lent.getOrDefault(share.node(), 0L) + share.cpus()
                            > (jobsPerCpu - 1) * cpusOf(share.node()))) continue;
            shares.forEach(share -> lent.merge(share.node(), (long) share.cpus(), Long::sum));
            chosen.add(other.id());
        }
        return chosen;
    }

    private @Nullable Room displace(Instant now) {
        for (Job other : tenants) {
            Mode mode = precedence.yielding(other, job, partition, now);
            if (other.isLeaving()) leaving.add(other.id());
            else if (mode != Mode.OFF) candidates.put(other.id(), mode);
        }
        List<JobId> order = List.copyOf(candidates.keySet());
        if (fit(order) == null) return null;
        List<JobId> victims =
                fewest(order.subList(0, least(0, order.size(), count -> fit(order.subList(0, count)) != null)));
        Slot slot = Objects.requireNonNull(fit(victims));
        List<JobId> awaited = leaving.stream().filter(id -> meets(id, slot)).toList();
        leaving.clear();
        Slot atOnce = victims.stream().allMatch(id -> candidates.get(id) == Mode.SUSPEND) ? fit(victims) : null;
        candidates.keySet().retainAll(Set.copyOf(victims));
        return new Room(atOnce == null ? slot : atOnce, candidates, awaited, atOnce != null);
    }

    private List<JobId> fewest(List<JobId> enough) {
        Slot slot = Objects.requireNonNull(fit(enough));
        List<JobId> near = enough.stream().filter(id -> meets(id, slot)).toList();
        List<JobId> victims = fit(near) != null ? near : enough;
        for (JobId spared :
                victims.reversed().stream().limit(MAX_SECOND_THOUGHTS).toList()) {
            List<JobId> fewer =
                    victims.stream().filter(id -> !id.equals(spared)).toList();
            if (fit(fewer) != null) victims = fewer;
        }
        return victims;
    }

    private @Nullable Slot fit(List<JobId> victims) {
        var gone = new HashSet<>(leaving);
        var withoutCpus = new HashSet<>(sharers);
        victims.forEach(id -> (candidates.get(id) == Mode.SUSPEND ? withoutCpus : gone).add(id));
        Slot slot = plan.fitWithout(gone, withoutCpus);
        return slot != null && slot.allocation().partition().equals(partition.name()) ? slot : null;
    }

    private boolean meets(JobId id, Slot slot) {
        return !Collections.disjoint(running(id).nodes(), slot.allocation().nodeNames());
    }

    private long cpusOf(String name) {
        Node node = cluster.node(name);
        return node == null ? 0 : node.config().usableCpus();
    }

    private Job running(JobId id) {
        return Objects.requireNonNull(cluster.job(id));
    }

    /** A number in the range that passes a test which the greatest passes, and the least if all above it do too. */
    private static int least(int from, int to, IntPredicate passes) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (passes.test(middle)) high = middle;
            else low = middle + 1;
        }
        return low;
    }
}
