package sluice.core.schedule;

import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.core.plan.Slot;
import sluice.core.preemption.Preempting;
import sluice.core.priority.Ranks;
import sluice.core.state.Snapshot;
import sluice.core.state.Turn;
import sluice.model.job.Job;
import sluice.model.job.JobId;

/** Takes room from running jobs for one that does not fit now. One is made for each pass. */
public interface Preemptor {
    /** Null if this cluster never takes room from a job. */
    static @Nullable Preemptor of(Snapshot cluster, Ranks ranks) {
        return Preempting.isPossible(cluster.config()) ? new Preempting(cluster, ranks) : null;
    }

    /** It is asked of the first job of every line, so it must be cheap. */
    boolean mayPreempt(Job job);

    /**
     * Called in the queue's order, for a job that no limit blocks and that is not heterogeneous. It may emit events, and
     * another pass follows if it does: so a second call for the same job must find its victims leaving, and emit nothing.
     */
    void makeRoom(Turn turn, Job job, Attempt attempt);

    /** Whether {@link #makeRoom} would start the job without waiting for anybody to leave. */
    boolean wouldStartAtOnce(Job job, Fit fit, Instant now);

    /** What a preemptor may ask about one job. */
    interface Fit {
        /**
         * Where the job would fit now if some running jobs were gone, and others kept only their memory and GPUs; else null.
         * It heeds limits, and the reservations of the jobs ahead.
         */
        @Nullable
        Slot fitWithout(Set<JobId> gone, Set<JobId> suspended);
    }

    /** What a preemptor may do for one job. It ends with at most one {@link #start} or {@link #hold}. */
    interface Attempt extends Fit {
        /** Returns the running job. Those that were taken for gone must have left. */
        Job start(Slot slot);

        /** False if the job has evicted others in vain, and must pause before it does so again. */
        boolean beginEvicting();

        /** Keeps the slot's room, and its part of any limit, for the job, which is to start there at that moment. */
        void hold(Slot slot, Instant from);
    }
}
