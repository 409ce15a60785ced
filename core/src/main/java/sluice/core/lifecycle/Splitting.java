package sluice.core.lifecycle;

import org.jspecify.annotations.Nullable;
import sluice.core.state.Turn;
import sluice.model.array.IndexSet;
import sluice.model.job.ArrayPart;
import sluice.model.job.Job;

/** Takes tasks out of an array's folded record. The record keeps its id for as long as any task is left in it. */
public final class Splitting {
    private Splitting() {}

    /**
     * The record for just these tasks of the job, which the caller must change and save before it makes another. What
     * is left of the job is saved here. Anything but a folded record is returned as it is.
     */
    public static Job take(Turn turn, Job job, @Nullable IndexSet tasks) {
        ArrayPart array = job.array();
        if (array == null || !array.folded() || tasks == null) return job;
        IndexSet taken = array.indices().intersect(tasks);
        return split(turn, job, array, taken, array.indices().minus(taken));
    }

    static Job takeFirst(Turn turn, Job job) {
        ArrayPart array = job.array();
        if (array == null || !array.folded()) return job;
        return split(
                turn,
                job,
                array,
                IndexSet.of(array.indices().first()),
                array.indices().withoutFirst());
    }

    private static Job split(Turn turn, Job job, ArrayPart array, IndexSet taken, IndexSet left) {
        Job part = job.withArray(array.withIndices(taken).withFolded(taken.size() > 1));
        if (left.isEmpty()) return part;
        turn.save(job.withArray(array.withIndices(left)));
        return part.withId(turn.nextJobId());
    }
}
