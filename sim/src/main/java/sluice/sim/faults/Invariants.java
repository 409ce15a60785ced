package sluice.sim.faults;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.dependency.Condition;
import sluice.model.dependency.Dependency;
import sluice.model.gres.Licence;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Totals;
import sluice.model.step.Step;
import sluice.model.step.StepKey;

/** The promises that must hold under every schedule of faults. They are worked out afresh, not from the core's indexes. */
final class Invariants {
    private Invariants() {}

    static void require(boolean holds, String otherwise) {
        if (!holds) throw new IllegalStateException(otherwise);
    }

    /** After each commit. */
    static void checkResources(Snapshot cluster, MemoryJournal.Contents stored) {
        List<Job> live = stored.latest().filter(job -> !job.hasEnded()).toList();
        require(live.equals(cluster.jobs().stream().toList()), "the published jobs differ from the stored ones");
        for (Node node : cluster.nodes()) {
            List<NodeShare> shares = live.stream()
                    .flatMap(job -> Stream.ofNullable(job.run()))
                    .flatMap(run -> run.allocation().shares().stream())
                    .filter(share -> share.node().equals(node.name()))
                    .toList();
            Totals used = Totals.of(shares);
            List<Integer> gpus =
                    shares.stream().flatMap(share -> share.gpus().stream()).toList();
            require(shares.size() == node.tenants().size(), node.name() + " has leaked or lost a share");
            require(used.cpus() <= node.config().cpus(), node.name() + "'s CPUs were given twice");
            require(used.memoryMiB() <= node.config().memoryMiB(), node.name() + "'s memory was given twice");
            require(Set.copyOf(gpus).size() == used.gpus(), node.name() + "'s GPUs were given twice");
        }
        for (Licence stock : cluster.config().licences()) {
            int held = live.stream()
                    .filter(job -> job.run() != null)
                    .flatMap(job -> job.spec().resources().licences().stream())
                    .filter(licence -> licence.name().equals(stock.name()))
                    .mapToInt(Licence::count)
                    .sum();
            require(held <= stock.count(), "licences of " + stock.name() + " were given twice");
        }
        Map<JobId, Integer> runningTasks = new HashMap<>();
        for (Job job : live) {
            ArrayPart array = job.array();
            if (array == null || array.throttle() == 0 || job.run() == null) continue;
            require(
                    runningTasks.merge(array.id(), 1, Integer::sum) <= array.throttle(),
                    "array " + array.id() + " is over its throttle");
        }
    }

    /** A process may run only while its step holds its place in the store, or while its node is known to be unfit for jobs. */
    static void checkProcesses(Collection<SimulatedNode> nodes, Snapshot cluster, MemoryJournal.Contents stored) {
        for (SimulatedNode node : nodes) {
            Node known = Objects.requireNonNull(cluster.node(node.name()));
            if (cluster.member(node.name()) != null && !known.responding()) continue;
            for (StepKey key : node.runningSteps()) {
                Step step = stored.steps().get(key);
                if (known.contact().stale().contains(key)) {
                    require(!known.takesJobs(), node.name() + " takes jobs beside stale work");
                    continue;
                }
                require(
                        step != null && step.unfinished().contains(node.name()),
                        "step " + key + " runs, but the store does not say so");
            }
        }
    }

    /** Once the faults have stopped and all has gone quiet. */
    static void checkOutcome(Ledger ledger, MemoryJournal.Contents stored, Collection<SimulatedNode> nodes) {
        Map<String, List<Job>> byName =
                stored.latest().collect(Collectors.groupingBy(job -> job.spec().name()));
        ledger.acknowledgedJobs().forEach((name, id) -> {
            List<Job> records = byName.getOrDefault(name, List.of());
            require(records.stream().allMatch(job -> job.family().equals(id)), name + " was submitted twice");
            require(
                    records.stream().mapToInt(Job::count).sum() == ledger.sizeOf(name),
                    "some of job " + id + " was lost or doubled");
        });
        ledger.refusedJobs().forEach(name -> require(!byName.containsKey(name), name + " was refused, but exists"));
        stored.latest()
                .forEach(job ->
                        require(job.hasEnded() || mustWait(job, stored), "job " + job.id() + " is stuck: " + job));
        ledger.scriptExits().forEach((key, exit) -> {
            Step step = Objects.requireNonNull(stored.steps().get(key));
            boolean cancelled = Objects.requireNonNull(stored.jobs().get(key.job())).stream()
                    .anyMatch(job -> job.restarts() == key.restarts() && job.state() == JobState.CANCELLED);
            if (ledger.mayHaveLostItsResult(key, cancelled)) return;
            require(step.exit().equals(exit), "step " + key + " exited " + exit + ", but is stored as " + step.exit());
        });
        nodes.forEach(node -> require(node.unforgotten().isEmpty(), "exit records were left: " + node.unforgotten()));
    }

    /** When a job starts for the first time, the conditions that it was submitted with must be true of the store. */
    static void checkDependency(Job started, Dependency asked, MemoryJournal.Contents stored) {
        for (Condition condition : asked.conditions()) {
            JobRef parent = condition.parent();
            if (parent == null) continue;
            // A parent may be requeued after it has satisfied its dependents, so any attempt counts. Tasks that
            // were cancelled together and then requeued get new records, whose past cannot be read here.
            List<List<Job>> records = stored.jobs().values().stream()
                    .filter(attempts -> parent.matches(attempts.getLast()))
                    .toList();
            if (records.stream().anyMatch(attempts -> attempts.getFirst().restarts() > 0)) continue;
            Predicate<Predicate<Job>> each = test ->
                    records.stream().allMatch(attempts -> attempts.stream().anyMatch(test));
            boolean holds = switch (condition.type()) {
                case AFTER -> each.test(job -> job.run() != null || job.hasEnded());
                case AFTEROK -> each.test(job -> job.state() == JobState.COMPLETED);
                case AFTERNOTOK ->
                    each.test(Job::hasEnded)
                            && records.stream()
                                    .flatMap(List::stream)
                                    .anyMatch(job -> job.hasEnded() && job.state() != JobState.COMPLETED);
                case AFTERCORR -> each.test(job -> job.state() == JobState.COMPLETED || !corresponds(started, job));
                case AFTERANY, AFTERBURSTBUFFER, SINGLETON -> each.test(Job::hasEnded);
            };
            require(holds, "job " + started.displayId() + " started before " + condition);
        }
    }

    private static boolean corresponds(Job task, Job parent) {
        Integer index = task.arrayTask();
        ArrayPart array = parent.array();
        return index == null || array == null || array.indices().contains(index);
    }

    /** Whether a dependency holds it for good: its own, or that of its heterogeneous job's leader. */
    private static boolean mustWait(Job job, MemoryJournal.Contents stored) {
        List<Job> live = stored.latest().filter(other -> !other.hasEnded()).toList();
        return live.stream()
                .filter(other -> other.id().equals(job.het() == null ? job.id() : job.family()))
                .map(Job::dependency)
                .anyMatch(dependency -> dependency.isImpossible()
                        || dependency.parents().stream()
                                .anyMatch(parent -> live.stream().anyMatch(parent::matches)));
    }
}
