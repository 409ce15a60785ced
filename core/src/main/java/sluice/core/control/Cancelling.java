package sluice.core.control;

import java.util.Objects;
import sluice.core.lifecycle.Refusals;
import sluice.core.lifecycle.Signalling;
import sluice.core.lifecycle.Stopping;
import sluice.core.preemption.Eviction;
import sluice.core.state.Eligibility;
import sluice.core.state.Turn;
import sluice.model.command.Action;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Reason;
import sluice.model.node.NodeOrder;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.model.user.Caller;

/** Ends and signals jobs and steps at a caller's word. Ending what is already ending is no error: a caller may retry. */
final class Cancelling {
    private Cancelling() {}

    static void cancel(Turn turn, Caller caller, Job job, StopCause cause) {
        // As in Slurm, a job that never ran keeps the reason for which it waited.
        Reason obstacle = job.run() == null ? Eligibility.obstacle(job, turn.cluster(), turn.now()) : null;
        Stopping.stop(
                turn,
                job,
                Ending.of(JobState.CANCELLED, turn.now())
                        .withReason(Objects.requireNonNullElse(obstacle, Reason.NONE))
                        .withCancelledBy(caller.user().uid()),
                cause,
                null);
    }

    static void relinquish(Turn turn, Caller caller, Job job, ExitStatus exit) {
        if (job.batch() != null) {
            throw new Refused(Code.DISABLED, "Job " + job.displayId() + " ends when its script does.", "Use scancel.");
        }
        if (job.run() == null) {
            cancel(turn, caller, job, StopCause.CANCELLED);
            return;
        }
        if (job.graceEnds() != null) Eviction.finish(turn, job, exit);
        else Stopping.stop(turn, job, Ending.exited(exit, turn.now()), StopCause.JOB_ENDED, null);
    }

    static void signal(Turn turn, Job job, Action.Signal signal) {
        if (job.run() == null) throw Refusals.stillWaiting(job);
        Signalling.signal(turn, job, signal.signal(), signal.scope());
    }

    static void notify(Turn turn, Job job, String message) {
        if (job.run() == null) throw Refusals.stillWaiting(job);
        // One step is enough, and the batch step comes first.
        turn.cluster().stepsOf(job.id()).stream()
                .filter(step -> !step.key().step().isHidden())
                .findFirst()
                .ifPresent(
                        step -> turn.order(new NodeOrder.Note(step.unfinished().getFirst(), step.key(), message)));
    }

    static void actOnStep(Turn turn, Caller caller, Job job, StepId id, Action action) {
        Step step = turn.cluster().step(new StepKey(job.id(), job.restarts(), id));
        if (step == null || id.isHook()) {
            throw new Refused(
                    Code.INVALID_JOB_ID,
                    "Job " + job.displayId() + " has no running step " + id + ".",
                    "squeue -s lists the steps.");
        }
        switch (action) {
            case Action.Cancel(boolean atOnce) ->
                Stopping.stopStep(
                        turn,
                        step.withCancelledBy(caller.user().uid()),
                        atOnce ? StopCause.KILLED : StopCause.CANCELLED);
            case Action.Abandon _ -> Stopping.stopStep(turn, step, StopCause.ABANDONED);
            case Action.Signal signal ->
                Signalling.signal(turn, step, signal.signal(), signal.scope() != Action.Signal.Scope.BATCH_SHELL);
            default ->
                throw new Refused(
                        Code.INVALID_JOB_ID, "This works on whole jobs, not on steps.", "Leave out '." + id + "'.");
        }
    }
}
