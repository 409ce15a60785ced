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
import java.util.Optional;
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

    /**
     * The dependency without its conditions on jobs that never were. As in Slurm, one that needs only such a job's start
     * or end holds, and one that needs its result is refused.
     */
    public static Dependency resolve(Turn turn, Dependency asked, Map<JobRef, Outcome> past) {
        return rewrite(asked, condition -> {
            JobRef parent = condition.parent();
            boolean known = parent == null
                    || turn.cluster().hasAny(parent)
                    || !past.getOrDefault(parent, Outcome.NOTHING).equals(Outcome.NOTHING);
            if (known) return condition;
            if (condition.type() == Condition.Type.AFTER || condition.type() == Condition.Type.AFTERANY) return null;
            throw new Refused(
                    Code.DEPENDENCY_PROBLEM,
                    turn.config().purgeJobAfter() == null
                            ? "There has never been a job " + parent + " to depend on."
                            : "There has never been a job " + parent + " to depend on, or it has been purged.",
                    "Check its id.");
        });
    }

    /** Refuses a dependency that would make the job wait for itself. */
    public static void checkNoCircle(Turn turn, Dependency dependency, Job job) {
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
        turn.save(job.withDependency(
                rewrite(job.dependency(), each -> each.withWholeArray(namesAnArray(turn, each.parent())))));
        var records = new LinkedHashSet<>(List.of(job.id()));
        Function<JobRef, Outcome> outcomes = parent -> past.getOrDefault(parent, Outcome.NOTHING);
        for (JobRef parent : job.dependency().parents()) {
            for (JobId id : List.copyOf(records))
                records.addAll(note(turn, id, parent::equals, outcomes.apply(parent)));
        }
        records.forEach(id -> decide(turn, id, outcomes));
    }

    /** Saves the job with what the time has decided. */
    public static void review(Turn turn, Job job) {
        decide(turn, turn.save(job).id(), _ -> Outcome.NOTHING);
    }

    /**
     * Tells dependents that a job has started, ended or been renamed. They note an end at once, before anybody can find
     * the parent gone and take it for a success, and decide in {@link #settle}.
     */
    public static void announce(Turn turn, Job parent) {
        var dependents = new LinkedHashSet<>(turn.state().dependents().of(parent, turn.cluster()));
        if (parent.hasEnded()) {
            for (JobId id : List.copyOf(dependents)) {
                dependents.addAll(note(turn, id, ref -> ref.matches(parent), Outcome.of(parent)));
            }
        }
        turn.queue(new Turn.News(parent, List.copyOf(dependents)));
    }

    /** Decides on all that was announced in this turn, and on the ends that this leads to. */
    public static void settle(Turn turn) {
        for (Turn.News news = turn.nextNews(); news != null; news = turn.nextNews()) {
            Job parent = news.parent();
            Outcome outcome = parent.hasEnded() ? Outcome.of(parent) : Outcome.NOTHING;
            news.dependents().forEach(id -> decide(turn, id, ref -> ref.matches(parent) ? outcome : Outcome.NOTHING));
            JobId singleton = turn.state().dependents().firstSingletonLike(parent);
            if (singleton != null) decide(turn, singleton, _ -> Outcome.NOTHING);
        }
    }

    private static boolean namesAnArray(Turn turn, @Nullable JobRef parent) {
        return parent != null
                && parent.tasks() == null
                && turn.cluster()
                        .matching(parent)
                        .limit(1)
                        .anyMatch(job -> job.array() != null && job.family().equals(parent.id()));
    }

    /** Notes an outcome in the conditions on that parent, and returns the records that this has singled out. */
    private static List<JobId> note(Turn turn, JobId id, Predicate<JobRef> isParent, Outcome outcome) {
        Job job = Objects.requireNonNull(turn.cluster().job(id));
        Predicate<Condition> concerned =
                each -> each.parent() != null && !each.failed() && isParent.test(each.parent());
        boolean betweenArrays = job.array() != null
                && !(outcome.succeeded().isEmpty() && outcome.failed().isEmpty());
        Predicate<Condition> paired = concerned.and(each -> betweenArrays && each.type() == Condition.Type.AFTERCORR);
        if (outcome.anyFailed()) {
            change(turn, job, each -> concerned.test(each) && !paired.test(each) ? each.withParentFailed(true) : each);
        }
        var records = new ArrayList<JobId>();
        pair(turn, id, paired, outcome.succeeded(), _ -> null).ifPresent(records::add);
        pair(turn, id, paired, outcome.failed(), each -> each.withFailed(true)).ifPresent(records::add);
        return records;
    }

    /** For aftercorr: singles out the job's tasks whose counterparts these are, and decides their conditions. */
    private static Optional<JobId> pair(
            Turn turn,
            JobId id,
            Predicate<Condition> paired,
            IndexSet tasks,
            Function<Condition, @Nullable Condition> verdict) {
        Job job = Objects.requireNonNull(turn.cluster().job(id));
        ArrayPart array = job.array();
        if (array == null || job.dependency().conditions().stream().noneMatch(paired)) return Optional.empty();
        if (!array.indices().overlaps(tasks)) return Optional.empty();
        return Optional.of(
                change(turn, Splitting.take(turn, job, tasks), each -> paired.test(each) ? verdict.apply(each) : each)
                        .id());
    }

    private static void decide(Turn turn, JobId id, Function<JobRef, Outcome> outcomes) {
        Job before = turn.cluster().job(id);
        if (before == null) return;
        Job job = change(turn, before, condition -> judge(turn, before, condition, outcomes));
        boolean kill = Objects.requireNonNullElse(
                job.spec().killOnInvalidDependency(), turn.config().killInvalidDependencies());
        if (kill && job.dependency().isImpossible()) {
            Ending ending = Ending.of(JobState.CANCELLED, turn.now()).withReason(Reason.DEPENDENCY_NEVER_SATISFIED);
            Stopping.stop(turn, job, ending, StopCause.CANCELLED, null);
        }
    }

    /** Saves the job if that changes any condition. One that becomes null holds. */
    private static Job change(Turn turn, Job job, Function<Condition, @Nullable Condition> change) {
        Dependency after = rewrite(job.dependency(), change);
        if (after.equals(job.dependency())) return job;
        Job saved = turn.save(job.withDependency(after));
        if (after.isImpossible() && !job.dependency().isImpossible()) turn.mail(saved, Mail.Type.INVALID_DEPEND, false);
        return saved;
    }

    /** The condition as it now stands, or null if it holds. */
    private static @Nullable Condition judge(
            Turn turn, Job job, Condition condition, Function<JobRef, Outcome> outcomes) {
        JobRef parent = condition.parent();
        if (parent == null) return turn.state().dependents().isNextOfItsName(job) ? null : condition;
        if (condition.failed()) return condition;
        if (condition.type() == Condition.Type.AFTER)
            return judgeStart(turn, condition, parent, outcomes.apply(parent));
        if (turn.cluster().hasAny(parent)) return condition;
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
