package sluice.core.state;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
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

    void add(Job job) {
        byName.compute(Name.of(job), (_, namesakes) -> namesakes == null ? new Namesakes(job) : namesakes.plus(job));
        for (Condition condition : job.dependency().conditions()) forEachWait(job, condition, waits::add);
    }

    void remove(Job job) {
        byName.computeIfPresent(Name.of(job), (_, namesakes) -> namesakes.minus(job));
        for (Condition condition : job.dependency().conditions()) forEachWait(job, condition, waits::remove);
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
