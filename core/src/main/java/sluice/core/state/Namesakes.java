package sluice.core.state;

import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sluice.model.dependency.Condition;
import sluice.model.job.Job;
import sluice.model.job.JobId;

/** One user's live records of one name. A million names may each have one, so collections are made only when needed. */
final class Namesakes {
    /** The family of the first record, until a second is added. */
    private final JobId founder;

    private @Nullable NavigableMap<JobId, Integer> recordsByFamily;
    private @Nullable NavigableSet<JobId> singletons;
    private int active;

    Namesakes(Job first) {
        founder = first.family();
        note(first);
    }

    @Nullable
    JobId firstSingleton() {
        return singletons == null || singletons.isEmpty() ? null : singletons.first();
    }

    boolean isNext(Job job) {
        JobId earliest = recordsByFamily == null ? founder : recordsByFamily.firstKey();
        return active == 0 && earliest.compareTo(job.family()) >= 0;
    }

    Namesakes plus(Job job) {
        if (recordsByFamily == null) {
            recordsByFamily = new TreeMap<>();
            recordsByFamily.put(founder, 1);
        }
        recordsByFamily.merge(job.family(), 1, Integer::sum);
        note(job);
        return this;
    }

    /** Null if it was the last. */
    @Nullable
    Namesakes minus(Job job) {
        if (recordsByFamily == null) return null;
        recordsByFamily.computeIfPresent(job.family(), (_, count) -> count == 1 ? null : count - 1);
        if (singletons != null) singletons.remove(job.id());
        if (job.run() != null) active--;
        return recordsByFamily.isEmpty() ? null : this;
    }

    private void note(Job job) {
        if (job.run() != null) active++;
        for (Condition condition : job.dependency().conditions()) {
            if (condition.parent() != null) continue;
            if (singletons == null) singletons = new TreeSet<>();
            singletons.add(job.id());
        }
    }
}
