package sluice.core.control;

import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Refusals;
import sluice.core.lifecycle.Splitting;
import sluice.core.priority.Promotion;
import sluice.core.state.Turn;
import sluice.model.array.IndexSet;
import sluice.model.job.Ending;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Standing;
import sluice.model.user.Caller;

/** Moves waiting jobs out of the line, back into it, and to its front. */
final class Holding {
    private Holding() {}

    /** As in Slurm, holding a job that runs is no error, and does not stop it. */
    static void hold(Turn turn, Caller caller, Job job, @Nullable IndexSet tasks, boolean asUser) {
        if (job.run() != null) return;
        if (job.hold() == Hold.ADMIN && !caller.administrator()) return;
        Hold hold = caller.administrator() && !asUser ? Hold.ADMIN : Hold.USER;
        turn.save(Splitting.take(turn, job, tasks).withPhase(new Phase.Pending(hold)));
    }

    static void release(Turn turn, Caller caller, Job job, @Nullable IndexSet tasks) {
        if (job.phase() instanceof Phase.Stopping(Run run, Ending ending, Hold requeueAs)
                && requeueAs == Hold.REQUEUE) {
            turn.save(job.withPhase(new Phase.Stopping(run, ending, Hold.NONE)));
            return;
        }
        Standing standing = job.spec().standing();
        // As in Slurm, an administrator's release also undoes a fixed priority.
        boolean unfixes = job.run() == null && !job.hasEnded() && standing.priority() > 0 && caller.administrator();
        if (job.hold() == Hold.NONE && !unfixes) return;
        if (job.hold() == Hold.ADMIN && !caller.administrator())
            throw Refusals.administratorsOnly("release an administrator's hold");
        JobSpec spec = unfixes ? job.spec().withStanding(standing.withPriority(0)) : job.spec();
        turn.save(Splitting.take(turn, job, tasks).withSpec(spec).withPhase(new Phase.Pending(Hold.NONE)));
    }

    static void top(Turn turn, Caller caller, Job job, @Nullable IndexSet tasks) {
        if (!caller.administrator() && !turn.config().scheduling().userTop())
            throw Refusals.administratorsOnly("reorder the queue");
        if (job.run() != null) throw Updating.notWaiting(job, "Its place in the queue");
        JobSpec promoted = Promotion.toTop(job, caller.administrator(), turn.cluster(), turn.now());
        turn.save(Splitting.take(turn, job, tasks).withSpec(promoted));
    }
}
