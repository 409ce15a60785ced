package sluice.sim.faults;

import static sluice.sim.faults.Violation.require;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import sluice.core.schedule.View;
import sluice.model.dependency.Condition;
import sluice.model.dependency.Dependency;
import sluice.model.job.ArrayPart;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.step.StepKey;

/** Holds the store against what users were told and what ran. */
final class Outcomes {
    private Outcomes() {}

    /** Once the faults have stopped and all has gone quiet. */
    static void check(Truth truth, MemoryJournal stored, Collection<SimulatedNode> nodes) {
        Map<String, List<Job>> byName =
                stored.latest().collect(Collectors.groupingBy(job -> job.spec().name()));
        truth.acknowledgedJobs().forEach((name, id) -> {
            List<Job> records = byName.getOrDefault(name, List.of());
            require(records.stream().allMatch(job -> job.family().equals(id)), "%s was submitted twice", name);
            require(
                    records.stream().mapToInt(Job::count).sum() == truth.sizeOf(name),
                    "some of job %s was lost or doubled",
                    id);
        });
        truth.refusedJobs().forEach(name -> require(!byName.containsKey(name), "%s was refused, but exists", name));
        truth.scriptExits().forEach((key, exit) -> {
            ExitStatus recorded = Objects.requireNonNull(stored.step(key)).exit();
            require(
                    truth.wasWrittenOff(key) || recorded.equals(exit),
                    "step %s exited %s, but is stored as %s",
                    key,
                    exit,
                    recorded);
        });
        for (SimulatedNode node : nodes) {
            Set<StepKey> left = node.machine().claims().keySet();
            require(left.isEmpty(), "claims were left on %s: %s", node.name(), left);
        }
    }

    /** When a job starts for the first time, the conditions that it was submitted with must be true of the store. */
    static void checkDependency(Job started, Dependency asked, MemoryJournal stored) {
        for (Condition condition : asked.conditions()) {
            JobRef parent = condition.parent();
            if (parent == null) continue;
            // A parent may be requeued after it has satisfied its dependents, so any attempt counts. Tasks that
            // were cancelled together and then requeued get new records, whose past cannot be read here.
            List<List<Job>> records = stored.attempts().values().stream()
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
            require(holds, "job %s started before %s", started.id(), condition);
        }
    }

    private static boolean corresponds(Job task, Job parent) {
        Integer index = task.arrayTask();
        ArrayPart array = parent.array();
        return index == null || array == null || array.indices().contains(index);
    }

    /** Whether a dependency holds it for good: its own, or that of its heterogeneous job's leader. */
    static boolean mustWait(Job job, Collection<Job> live) {
        return job.run() == null
                && live.stream()
                        .filter(other -> other.id().equals(job.het() == null ? job.id() : job.family()))
                        .map(Job::dependency)
                        .anyMatch(dependency -> dependency.isImpossible()
                                || dependency.parents().stream()
                                        .anyMatch(parent -> live.stream().anyMatch(parent::matches)));
    }

    /** The jobs that should have ended, each with its state or the reason that it waits. */
    static List<String> stuck(View view, Instant now) {
        List<Job> live = view.cluster().jobs().stream().toList();
        return live.stream()
                .filter(job -> !mustWait(job, live))
                .map(job -> job.id() + " "
                        + (job.run() == null ? view.explain(job, now).reason() : job.state()))
                .toList();
    }
}
