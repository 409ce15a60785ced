package sluice.core.dependency;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Splitting;
import sluice.core.lifecycle.Stopping;
import sluice.core.state.Turn;
import sluice.model.array.IndexSet;
import sluice.model.dependency.Condition;
import sluice.model.dependency.Dependency;
import sluice.model.job.ArrayPart;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.job.Mail;
import sluice.model.job.Reason;
import sluice.model.query.Outcome;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.StopCause;

/**
 * A condition is decided from the parent's live records, and from what it has itself noted of the ended ones. So no
 * finished job is needed again once the dependent has been admitted.
 */
public final class Dependencies {
    private Dependencies() {}

    /** Refuses a condition on a job that never was, or one that would make {@code job} wait for itself. */
    public static void check(Turn turn, Dependency dependency, @Nullable Job job) {
        for (JobRef parent : dependency.parents()) {
            if (!turn.cluster().issued(parent.id())) {
                throw new Refused(
                        Code.DEPENDENCY_PROBLEM,
                        "There has never been a job " + parent + " to depend on.",
                        "Check its id.");
            }
        }
        if (job == null) return;
        var seen = new HashSet<JobRef>();
        var ancestors = new ArrayDeque<>(dependency.parents());
        while (!ancestors.isEmpty()) {
            JobRef ancestor = ancestors.pop();
            if (ancestor.matches(job)) {
                throw new Refused(
                        Code.CIRCULAR_DEPENDENCY,
                        "Job " + job.displayId() + " would wait for itself.",
                        "Drop one link of the circle.");
            }
            if (seen.add(ancestor))
                turn.cluster()
                        .matching(ancestor)
                        .forEach(each -> ancestors.addAll(each.dependency().parents()));
        }
    }

    /** Saves a job whose dependency is new, given what has become of its parents' ended records. */
    public static void begin(Turn turn, Job job, Map<JobRef, Outcome> past) {
        Function<JobRef, Outcome> outcomes = parent -> past.getOrDefault(parent, Outcome.NOTHING);
        Job noted = turn.save(note(job, outcomes));
        if (job.dependency().isMet()) return;
        var records = new LinkedHashSet<>(List.of(noted.id()));
        for (JobRef parent : job.dependency().parents()) {
            for (JobId id : List.copyOf(records)) records.addAll(pair(turn, id, parent, outcomes.apply(parent)));
        }
        for (JobId id : records) {
            Job record = turn.cluster().job(id);
            if (record != null) decide(turn, record, outcomes, true);
        }
    }

    /** Saves the job with what the time, or its namesakes, have decided. */
    public static void review(Turn turn, Job job) {
        decide(turn, job, _ -> Outcome.NOTHING, true);
    }

    /** Tells dependents of every start and end in this turn, and of the ends that this leads to. */
    public static void settle(Turn turn) {
        for (Job parent = turn.nextNews(); parent != null; parent = turn.nextNews()) {
            for (JobId id : turn.state().dependents().of(parent)) hear(turn, id, parent);
            JobId singleton = turn.state().dependents().firstSingletonLike(parent);
            if (singleton != null)
                decide(turn, Objects.requireNonNull(turn.cluster().job(singleton)), _ -> Outcome.NOTHING, false);
        }
    }

    private static void hear(Turn turn, JobId id, Job parent) {
        Outcome news = parent.hasEnded() ? Outcome.of(parent) : Outcome.NOTHING;
        Function<JobRef, Outcome> outcomes = ref -> ref.matches(parent) ? news : Outcome.NOTHING;
        var records = new ArrayList<>(pair(turn, id, JobRef.of(parent.family()), news));
        records.add(id);
        for (JobId each : records) {
            Job job = turn.cluster().job(each);
            if (job != null) decide(turn, job, outcomes, false);
        }
    }

    /** For aftercorr: singles out the job's tasks whose counterparts have ended, and returns their records. */
    private static List<JobId> pair(Turn turn, JobId id, JobRef parent, Outcome outcome) {
        var records = new ArrayList<JobId>();
        for (boolean succeeded : new boolean[] {true, false}) {
            Job job = turn.cluster().job(id);
            if (job == null) break;
            ArrayPart array = job.array();
            IndexSet tasks = succeeded ? outcome.succeeded() : outcome.failed();
            Predicate<Condition> paired =
                    each -> each.type() == Condition.Type.AFTERCORR && !each.failed() && parent.equals(each.parent());
            if (array == null || job.dependency().conditions().stream().noneMatch(paired)) break;
            if (array.indices().intersect(tasks).isEmpty()) continue;
            Job part = Splitting.take(turn, job, tasks);
            Dependency left = rewrite(
                    part.dependency(), each -> !paired.test(each) ? each : succeeded ? null : each.withFailed(true));
            conclude(turn, part.withDependency(left), job.dependency());
            records.add(part.id());
        }
        return records;
    }

    private static Job note(Job job, Function<JobRef, Outcome> outcomes) {
        return job.withDependency(rewrite(job.dependency(), condition -> {
            JobRef parent = condition.parent();
            // Tasks that are paired hear only of their own counterparts.
            boolean paired = condition.type() == Condition.Type.AFTERCORR && job.array() != null;
            if (parent == null || !outcomes.apply(parent).anyFailed()) return condition;
            return paired && !outcomes.apply(parent).failed().isEmpty() ? condition : condition.withParentFailed(true);
        }));
    }

    private static void decide(Turn turn, Job job, Function<JobRef, Outcome> outcomes, boolean saveAnyway) {
        Dependency after =
                rewrite(note(job, outcomes).dependency(), condition -> judge(turn, job, condition, outcomes));
        if (saveAnyway || !after.equals(job.dependency())) conclude(turn, job.withDependency(after), job.dependency());
    }

    private static void conclude(Turn turn, Job job, Dependency before) {
        Job saved = turn.save(job);
        if (!saved.dependency().isImpossible() || before.isImpossible()) return;
        turn.mail(saved, Mail.Type.INVALID_DEPEND, false);
        if (Objects.requireNonNullElse(
                saved.spec().killOnInvalidDependency(), turn.config().killInvalidDependencies())) {
            Ending ending = Ending.of(JobState.CANCELLED, turn.now()).withReason(Reason.DEPENDENCY_NEVER_SATISFIED);
            Stopping.stop(turn, saved, ending, StopCause.CANCELLED, null);
        }
    }

    /** The condition as it now stands, or null if it holds. */
    private static @Nullable Condition judge(
            Turn turn, Job job, Condition condition, Function<JobRef, Outcome> outcomes) {
        JobRef parent = condition.parent();
        if (parent == null) return turn.state().dependents().isNextOfItsName(job) ? null : condition;
        if (condition.failed()) return condition;
        if (condition.type() == Condition.Type.AFTER)
            return judgeStart(turn, condition, parent, outcomes.apply(parent));
        if (turn.cluster().matching(parent).findAny().isPresent()) return condition;
        boolean holds = switch (condition.type()) {
            case AFTEROK, AFTERCORR -> !condition.parentFailed();
            case AFTERNOTOK -> condition.parentFailed();
            case AFTER, AFTERANY, AFTERBURSTBUFFER, SINGLETON -> true;
        };
        return holds ? null : condition.withFailed(true);
    }

    private static @Nullable Condition judgeStart(Turn turn, Condition condition, JobRef parent, Outcome outcome) {
        Instant due = condition.due();
        if (due == null) {
            if (turn.cluster().matching(parent).anyMatch(each -> each.run() == null)) return condition;
            Instant lastStart = turn.cluster()
                    .matching(parent)
                    .map(each -> Objects.requireNonNull(each.run()).started())
                    .reduce(outcome.lastStart(), (a, b) -> a.isAfter(b) ? a : b);
            due = lastStart.plus(Duration.ofMinutes(condition.delayMinutes()));
        }
        return due.isAfter(turn.now()) ? condition.withDue(due) : null;
    }

    private static Dependency rewrite(Dependency dependency, Function<Condition, @Nullable Condition> change) {
        var left = new ArrayList<Condition>();
        for (Condition condition : dependency.conditions()) {
            Condition changed = change.apply(condition);
            if (changed != null) left.add(changed);
            else if (dependency.anyOf()) return Dependency.NONE;
        }
        return left.isEmpty() ? Dependency.NONE : new Dependency(List.copyOf(left), dependency.anyOf());
    }
}
