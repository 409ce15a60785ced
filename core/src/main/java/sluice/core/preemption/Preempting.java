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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Suspending;
import sluice.core.plan.Slot;
import sluice.core.priority.Ranks;
import sluice.core.schedule.Preemptor;
import sluice.core.state.Eligibility;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.core.state.Turn;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Partition;
import sluice.model.config.Preemption;
import sluice.model.config.Preemption.Mode;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Phase;
import sluice.model.resource.NodeShare;

/**
 * Finds room, within one pass, for jobs that fit nowhere: on CPUs that their partition lets them share, or in place of
 * jobs that must give way. Nobody is disturbed unless the job then fits, and room that is being vacated counts first.
 */
public final class Preempting implements Preemptor {
    /** Beyond so many victims, no search is made for those that could be spared after all. */
    private static final int MAX_SECOND_THOUGHTS = 64;
    /** Each costs a walk through the running jobs. Jobs further back are tried when those ahead have started. */
    private static final int MAX_ATTEMPTS = 100;

    private final Snapshot cluster;
    private final Precedence precedence;
    private int attempts;

    public Preempting(Snapshot cluster, Ranks ranks) {
        this.cluster = cluster;
        precedence = new Precedence(cluster, ranks);
    }

    /** Whether any job of this cluster can get room in these ways. */
    public static boolean isPossible(ClusterConfig config) {
        if (config.preemption().type() != Preemption.Type.NONE) return true;
        for (Partition partition : config.partitions()) if (partition.sharing().jobs() > 1) return true;
        return false;
    }

    @Override
    public boolean mayPreempt(Job job) {
        if (attempts >= MAX_ATTEMPTS) return false;
        for (String name : job.spec().partitions()) {
            Partition partition = cluster.partition(name);
            if (partition != null && (Precedence.shares(job, partition) || precedence.outranksAny(job, partition)))
                return true;
        }
        return false;
    }

    @Override
    public void makeRoom(Turn turn, Job job, Attempt attempt) {
        attempts++;
        for (Partition partition : Eligibility.usablePartitions(job, turn.cluster())) {
            if (new Search(turn, job, partition, attempt).succeeds()) return;
        }
    }

    /** For one job in one of its partitions. */
    private final class Search {
        private final Turn turn;
        private final Job job;
        private final Partition partition;
        private final Attempt attempt;
        private final List<Job> tenants;
        private final Set<JobId> leaving = new HashSet<>();
        /** In the order in which they give way. */
        private final Map<JobId, Mode> candidates = new LinkedHashMap<>();

        private Set<JobId> sharers = Set.of();

        Search(Turn turn, Job job, Partition partition, Attempt attempt) {
            this.turn = turn;
            this.job = job;
            this.partition = partition;
            this.attempt = attempt;
            tenants = turn.cluster()
                    .nodesOf(partition)
                    .flatMap(node -> node.tenants().stream())
                    .map(Node.Tenant::job)
                    .distinct()
                    .map(this::running)
                    .sorted(precedence.orderOfGivingWay())
                    .toList();
        }

        boolean succeeds() {
            return (Precedence.shares(job, partition) && share())
                    || (precedence.outranksAny(job, partition) && displace());
        }

        /** On the CPUs that the fewest jobs have already. */
        private boolean share() {
            IntPredicate fitsWith = jobsPerCpu -> {
                sharers = sharers(jobsPerCpu);
                return fit(List.of()) != null;
            };
            int most = partition.sharing().jobs();
            if (!fitsWith.test(most) || !fitsWith.test(least(2, most, fitsWith))) return false;
            start(Objects.requireNonNull(fit(List.of())), List.of());
            return true;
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

        private boolean displace() {
            for (Job other : tenants) {
                Mode mode = precedence.yielding(other, job, partition, turn.now());
                if (other.ending() != null || other.graceEnds() != null) leaving.add(other.id());
                else if (mode != Mode.OFF) candidates.put(other.id(), mode);
            }
            List<JobId> order = List.copyOf(candidates.keySet());
            if (fit(order) == null) return false;
            List<JobId> victims =
                    fewest(order.subList(0, least(0, order.size(), count -> fit(order.subList(0, count)) != null)));
            Slot slot = Objects.requireNonNull(fit(victims));
            List<JobId> awaited = leaving.stream().filter(id -> meets(id, slot)).toList();
            leaving.clear();
            Slot now = victims.stream().allMatch(id -> candidates.get(id) == Mode.SUSPEND) ? fit(victims) : null;
            if (now != null) start(now, victims);
            else vacate(slot, victims, awaited);
            return true;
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

        /** The newcomer has the first turn on its CPUs. */
        private void start(Slot slot, List<JobId> victims) {
            Job started = attempt.start(slot);
            boolean gang = turn.config().preemption().gang();
            if (Turns.clearCpus(
                    turn,
                    started,
                    other -> victims.contains(other.id()) || (gang && Turns.takeTurns(started, other, turn)))) return;
            for (JobId id : victims)
                if (running(id).phase() instanceof Phase.Running) Suspending.suspend(turn, running(id), true);
            // Those that it shares with may be unable to make way yet: still configuring, or in their grace time.
            if (gang && !Turns.clearCpus(turn, started, other -> Turns.takeTurns(started, other, turn)))
                Suspending.suspend(turn, running(started.id()), true);
        }

        /** Those that are to be suspended go on until the others have left. */
        private void vacate(Slot slot, List<JobId> victims, List<JobId> awaited) {
            for (JobId id : victims) {
                Job victim = turn.cluster().job(id);
                Mode mode = Objects.requireNonNull(candidates.get(id));
                if (victim != null && victim.ending() == null && mode != Mode.SUSPEND)
                    Eviction.begin(turn, victim, job, mode, precedence.grace(victim));
            }
            Instant free = Stream.concat(victims.stream(), awaited.stream())
                    .flatMap(id -> Stream.ofNullable(turn.cluster().job(id)))
                    .flatMap(other -> Stream.ofNullable(other.graceEnds()))
                    .reduce(turn.now().plusMillis(1), (one, other) -> one.isAfter(other) ? one : other);
            attempt.hold(slot, free);
        }

        private @Nullable Slot fit(List<JobId> victims) {
            var gone = new HashSet<>(leaving);
            var withoutCpus = new HashSet<>(sharers);
            victims.forEach(id -> (candidates.get(id) == Mode.SUSPEND ? withoutCpus : gone).add(id));
            Slot slot = attempt.fitWithout(gone, withoutCpus);
            return slot != null && slot.allocation().partition().equals(partition.name()) ? slot : null;
        }

        private boolean meets(JobId id, Slot slot) {
            return !Collections.disjoint(running(id).nodes(), slot.allocation().nodeNames());
        }

        private long cpusOf(String name) {
            Node node = turn.cluster().node(name);
            return node == null ? 0 : node.config().usableCpus();
        }

        private Job running(JobId id) {
            return Objects.requireNonNull(turn.cluster().job(id));
        }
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
