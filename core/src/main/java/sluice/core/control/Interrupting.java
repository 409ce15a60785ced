package sluice.core.control;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Refusals;
import sluice.core.lifecycle.Splitting;
import sluice.core.lifecycle.Stopping;
import sluice.core.lifecycle.Suspending;
import sluice.core.state.Turn;
import sluice.model.array.IndexSet;
import sluice.model.job.Ending;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.StopCause;
import sluice.model.user.Caller;

/** Interrupts a job without ending it for good: for another attempt, or for a while. */
final class Interrupting {
    private Interrupting() {}

    static void requeue(Turn turn, Job job, @Nullable IndexSet tasks, boolean held) {
        if (job.batch() == null) {
            throw new Refused(
                    Code.BATCH_ONLY,
                    "Job " + job.displayId() + " has no script to run again.",
                    "Run its command again.");
        }
        if (!job.spec().mayRequeue()) {
            throw new Refused(
                    Code.DISABLED,
                    "Job " + job.displayId() + " does not allow requeueing.",
                    "Allow it with scontrol update JobId=" + job.id() + " Requeue=1.");
        }
        Hold hold = held ? Hold.REQUEUE : Hold.NONE;
        switch (job.phase()) {
            case Phase.Pending _ -> {
                if (!held) throw Refusals.stillWaiting(job);
                turn.save(Splitting.take(turn, job, tasks).withPhase(new Phase.Pending(hold)));
            }
            case Phase.Running _, Phase.Suspended _ ->
                Stopping.stop(turn, job, Ending.of(JobState.REQUEUED, turn.now()), StopCause.REQUEUE, hold);
            // A job that traps the SIGTERM of its time limit may requeue itself as it goes.
            case Phase.Stopping(Run run, Ending ending, Hold _)
            when job.het() == null && ending.state() != JobState.CANCELLED ->
                turn.save(job.withPhase(new Phase.Stopping(run, ending, hold)));
            case Phase.Stopping _ -> throw Refusals.ending(job);
            case Phase.Ended _ -> Stopping.requeue(turn, endedPart(turn, job, tasks), hold);
        }
    }

    static void suspend(Turn turn, Caller caller, Job job) {
        if (!caller.administrator()) throw Refusals.administratorsOnly("suspend a job");
        switch (job.phase()) {
            case Phase.Running _ -> Suspending.suspend(turn, job, false);
            case Phase.Suspended(Run run, Instant since, boolean byScheduler)
            when byScheduler -> turn.save(job.withPhase(new Phase.Suspended(run, since, false)));
            case Phase.Pending _ -> throw Refusals.stillWaiting(job);
            case Phase.Suspended _ ->
                throw new Refused(
                        Code.JOB_SUSPENDED,
                        "Job " + job.displayId() + " is already suspended.",
                        "scontrol resume lets it go on.");
            case Phase.Stopping _, Phase.Ended _ -> throw Refusals.ending(job);
        }
    }

    /** As in Slurm, the job takes its CPUs back even if others have been given them meanwhile. */
    static void resume(Turn turn, Caller caller, Job job) {
        if (!caller.administrator()) throw Refusals.administratorsOnly("resume a job");
        if (job.run() == null) throw Refusals.stillWaiting(job);
        if (!(job.phase() instanceof Phase.Suspended)) {
            throw new Refused(
                    Code.JOB_NOT_SUSPENDED,
                    "Job " + job.displayId() + " is " + job.state() + ".",
                    "Only a suspended job can be resumed.");
        }
        Suspending.resume(turn, job);
    }

    /** Tasks that were cancelled together share a record, and only those that were named are to run. */
    private static Job endedPart(Turn turn, Job job, @Nullable IndexSet tasks) {
        Job part = Splitting.take(turn, job, tasks);
        return part.id().equals(job.id()) ? part : turn.save(part);
    }
}
