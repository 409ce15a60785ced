package sluice.core.state;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import sluice.model.array.IndexSet;
import sluice.model.dependency.Condition;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;

/**
 * Parks dependent jobs under what would wake them. A task's start or end thus costs only as much as it has dependents to
 * which it makes a difference, and not as much as its whole array has.
 */
public final class Dependents {
    // The news that a condition waits for. Any other number is the index of the one task that it names.
    private static final int ANY_NEWS = -1;
    private static final int FIRST_FAILURE = -2;
    private static final int LAST_END = -3;

    private final NavigableSet<Wait> waits = new TreeSet<>(Wait.ORDER);
    private final Map<Name, Namesakes> byName;

    private record Wait(JobId parent, int news, JobId dependent) {
        static final Comparator<Wait> ORDER =
                Comparator.comparing(Wait::parent).thenComparingInt(Wait::news).thenComparing(Wait::dependent);
    }

    private record Name(int uid, String name) {
        static Name of(Job job) {
            return new Name(job.owner().uid(), job.spec().name());
        }
    }

    Dependents(int expectedJobs) {
        byName = HashMap.newHashMap(expectedJobs);
    }

    /** The jobs to which this one's start or end may matter. {@code cluster} already shows it. */
    public List<JobId> of(Job parent, Snapshot cluster) {
        var found = new TreeSet<JobId>();
        for (JobId id : List.of(parent.id(), parent.family())) {
            collect(id, ANY_NEWS, ANY_NEWS, found);
            if (!parent.hasEnded()) continue;
            if (parent.state() != JobState.COMPLETED) collect(id, FIRST_FAILURE, FIRST_FAILURE, found);
            if (cluster.family(id).members().isEmpty()) collect(id, LAST_END, LAST_END, found);
        }
        ArrayPart array = parent.array();
        if (array != null)
            collect(array.id(), array.indices().first(), array.indices().last(), found);
        return List.copyOf(found);
    }

    /** The earliest job of this one's name and owner that waits to be the only one. */
    public @Nullable JobId firstSingletonLike(Job job) {
        Namesakes namesakes = byName.get(Name.of(job));
        return namesakes == null ? null : namesakes.firstSingleton();
    }

    /** Whether no namesake runs, and none that came before it waits. */
    public boolean isNextOfItsName(Job job) {
        Namesakes namesakes = byName.get(Name.of(job));
        return namesakes == null || namesakes.isNext(job);
    }

    /** Takes this version of a job in place of {@code old}, which is null for a new one. */
    void replace(@Nullable Job old, Job job) {
        if (old != null) byName.computeIfPresent(Name.of(old), (_, namesakes) -> namesakes.minus(old));
        if (!job.hasEnded())
            byName.compute(
                    Name.of(job), (_, namesakes) -> namesakes == null ? new Namesakes(job) : namesakes.plus(job));
        List<Condition> conditions =
                job.hasEnded() ? List.of() : job.dependency().conditions();
        for (Condition condition : old == null ? conditions : unpark(old, job, conditions))
            forEachWait(job, condition, waits::add);
    }

    /**
     * Takes out the waits of the conditions that have gone, and returns those that need parking. A job may have thousands,
     * of which a parent's end takes one away, so those that it still has in the same order are left alone.
     */
    @SuppressWarnings("ReferenceEquality") // A condition that has not changed is the same object.
    private List<Condition> unpark(Job old, Job job, List<Condition> conditions) {
        if (old.dependency().conditions().isEmpty()) return conditions;
        boolean sameTasks = Objects.equals(old.array(), job.array());
        var parentsLeft = new HashSet<JobId>();
        int kept = 0;
        for (Condition condition : old.dependency().conditions()) {
            if (sameTasks && kept < conditions.size() && conditions.get(kept) == condition) kept++;
            else
                forEachWait(old, condition, wait -> {
                    waits.remove(wait);
                    parentsLeft.add(wait.parent());
                });
        }
        var unparked = new ArrayList<>(conditions.subList(kept, conditions.size()));
        for (Condition condition : conditions.subList(0, kept)) {
            JobRef parent = condition.parent();
            // Two conditions on one parent may share a wait.
            if (parent != null && parentsLeft.contains(parent.id())) unparked.add(condition);
        }
        return unparked;
    }

    private static void forEachWait(Job job, Condition condition, Consumer<Wait> action) {
        JobRef parent = condition.parent();
        if (parent == null || condition.failed()) return;
        IntConsumer waitFor = news -> action.accept(new Wait(parent.id(), news, job.id()));
        IndexSet tasks = parent.tasks();
        boolean paired = condition.type() == Condition.Type.AFTERCORR && job.array() != null;
        Integer ownTask = job.arrayTask();
        if (tasks != null) {
            waitFor.accept(tasks.size() == 1 ? tasks.first() : ANY_NEWS);
        } else if (paired && ownTask != null && condition.wholeArray()) {
            waitFor.accept(ownTask);
            waitFor.accept(LAST_END);
        } else if (paired || condition.type() == Condition.Type.AFTER || parent.hetOffset() != null) {
            waitFor.accept(ANY_NEWS);
        } else {
            if (!condition.parentFailed()) waitFor.accept(FIRST_FAILURE);
            waitFor.accept(LAST_END);
        }
    }

    private void collect(JobId parent, int firstNews, int lastNews, Set<JobId> found) {
        var none = new JobId(0);
        waits.subSet(new Wait(parent, firstNews, none), new Wait(parent, lastNews + 1, none))
                .forEach(wait -> found.add(wait.dependent()));
    }
}
