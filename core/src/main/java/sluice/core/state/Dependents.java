package sluice.core.state;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.dependency.Condition;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;

/** Parks dependent jobs under what would wake them, so that a job's end costs only as much as it has dependents. */
public final class Dependents {
    private final Map<JobId, NavigableSet<JobId>> byParent = new HashMap<>();
    private final Map<Name, Namesakes> byName = new HashMap<>();

    private record Name(int uid, String name) {
        static Name of(Job job) {
            return new Name(job.owner().uid(), job.spec().name());
        }
    }

    /** One user's live jobs of one name. */
    private static final class Namesakes {
        final NavigableMap<JobId, Integer> recordsByFamily = new TreeMap<>();
        final NavigableSet<JobId> singletons = new TreeSet<>();
        int active;
    }

    /** The jobs with an undecided condition on this job, or on its array or heterogeneous job. */
    public List<JobId> of(Job parent) {
        return Stream.of(parent.id(), parent.family())
                .flatMap(id -> Stream.ofNullable(byParent.get(id)).flatMap(Set::stream))
                .distinct()
                .toList();
    }

    /** The earliest job of this one's name and owner that waits to be the only one. */
    public @Nullable JobId firstSingletonLike(Job job) {
        Namesakes namesakes = byName.get(Name.of(job));
        return namesakes == null || namesakes.singletons.isEmpty() ? null : namesakes.singletons.first();
    }

    /** Whether no namesake runs, and none that came before it waits. */
    public boolean isNextOfItsName(Job job) {
        Namesakes namesakes = byName.get(Name.of(job));
        return namesakes == null || (namesakes.active == 0 && namesakes.recordsByFamily.lowerKey(job.family()) == null);
    }

    void add(Job job) {
        Namesakes namesakes = byName.computeIfAbsent(Name.of(job), _ -> new Namesakes());
        namesakes.recordsByFamily.merge(job.family(), 1, Integer::sum);
        if (job.run() != null) namesakes.active++;
        for (Condition condition : job.dependency().conditions()) {
            JobRef parent = condition.parent();
            if (parent == null) namesakes.singletons.add(job.id());
            else if (!condition.failed())
                byParent.computeIfAbsent(parent.id(), _ -> new TreeSet<>()).add(job.id());
        }
    }

    void remove(Job job) {
        Namesakes namesakes = Objects.requireNonNull(byName.get(Name.of(job)));
        namesakes.recordsByFamily.computeIfPresent(job.family(), (_, count) -> count == 1 ? null : count - 1);
        namesakes.singletons.remove(job.id());
        if (job.run() != null) namesakes.active--;
        if (namesakes.recordsByFamily.isEmpty()) byName.remove(Name.of(job));
        for (Condition condition : job.dependency().conditions()) {
            JobRef parent = condition.parent();
            if (parent == null) continue;
            byParent.computeIfPresent(parent.id(), (_, jobs) -> jobs.remove(job.id()) && jobs.isEmpty() ? null : jobs);
        }
    }
}
