package sluice.core.control;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Refusals;
import sluice.core.lifecycle.Splitting;
import sluice.core.state.Turn;
import sluice.model.account.Directory;
import sluice.model.array.IndexSet;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.JobUpdate;
import sluice.model.command.Reply;
import sluice.model.job.ArrayPart;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.step.StepId;
import sluice.model.step.StopCause;
import sluice.model.user.Caller;

/**
 * Applies an action to each record that each target matches. One target's refusal does not stop the others, and every
 * action refuses before it splits an array or changes a job.
 */
public final class Controlling {
    private final Turn turn;
    private final Caller caller;
    private final Past past;

    /** What earlier targets have left of the ended records whose tasks they requeued. The past does not know it. */
    private final Map<JobId, Job> remainders = new HashMap<>();

    public Controlling(Turn turn, Caller caller, Past past) {
        this.turn = turn;
        this.caller = caller;
        this.past = past;
    }

    public Reply.Failures control(Command.Control command) {
        var failures = new ArrayList<Reply.Failure>();
        for (ScatteredTasks.Group group : ScatteredTasks.gather(command.targets(), command.action(), turn.cluster())) {
            Refusal refusal = act(group.target(), command.action());
            if (refusal != null) group.named().forEach(target -> failures.add(new Reply.Failure(target, refusal)));
        }
        return new Reply.Failures(failures);
    }

    /** A target of many records fails only if the action suits none, as holding an array suits only its waiting tasks. */
    private @Nullable Refusal act(JobRef target, Action action) {
        var records = new ArrayList<>(turn.cluster().matching(target).toList());
        past.endedRecords(target).stream()
                .map(ended -> remainders.getOrDefault(ended.id(), ended))
                .filter(target::matches)
                .forEach(records::add);
        if (target.step() != null
                && records.stream()
                        .anyMatch(job -> job.array() != null && job.id().equals(target.id()))) {
            records.removeIf(job -> target.tasks() == null && !job.id().equals(target.id()));
        }
        Refusal last =
                Refusals.notLive(turn.cluster(), target, codeIfEnded(action)).refusal();
        boolean anyDone = false;
        for (Job before : records) {
            // An earlier record's change may have reached this one, as a leader's end does its components.
            Job job = turn.cluster().job(before.id());
            if (job == null && !before.hasEnded()) continue;
            if (job != null && (before.hasEnded() || job.restarts() != before.restarts())) continue;
            try {
                apply(job == null ? before : job, target, action);
                if (job == null) noteRemainder(before, target.tasks());
                anyDone = true;
            } catch (Refused refused) {
                last = refused.refusal();
            }
        }
        return anyDone ? null : last;
    }

    private void noteRemainder(Job ended, @Nullable IndexSet requeued) {
        ArrayPart array = ended.array();
        if (array == null || requeued == null) return;
        remainders.put(
                ended.id(), ended.withArray(array.withIndices(array.indices().minus(requeued))));
    }

    private static Code codeIfEnded(Action action) {
        return switch (action) {
            case Action.PutOnHold _, Action.Release _, Action.Requeue _, Action.Top _, Action.Update _ ->
                Code.JOB_FINISHED;
            default -> Code.ALREADY_DONE;
        };
    }

    /** A coordinator may stop and hold the jobs of their accounts, as their owners may, but not change them. */
    private boolean coordinates(Job job, Action action) {
        Directory directory = turn.cluster().ledger().directory();
        return switch (action) {
            case Action.Cancel _, Action.PutOnHold _, Action.Release _, Action.Requeue _ ->
                directory.coordinates(
                        caller.user().name(),
                        directory.chargedTo(job, job.partition()).account());
            default -> false;
        };
    }

    private void apply(Job job, JobRef target, Action action) {
        if (!caller.mayControl(job.owner()) && !coordinates(job, action)) throw Refusals.notYours(job);
        StepId step = target.step();
        if (step != null) {
            Cancelling.actOnStep(turn, caller, job, step, action);
            return;
        }
        IndexSet tasks = target.tasks();
        switch (action) {
            case Action.Cancel cancel ->
                Cancelling.cancel(
                        turn,
                        caller,
                        Splitting.take(turn, job, tasks),
                        cancel.atOnce() ? StopCause.KILLED : StopCause.CANCELLED);
            case Action.Abandon _ ->
                Cancelling.cancel(turn, caller, Splitting.take(turn, job, tasks), StopCause.ABANDONED);
            case Action.Signal signal -> Cancelling.signal(turn, job, signal);
            case Action.Relinquish(ExitStatus exit) -> Cancelling.relinquish(turn, caller, job, exit);
            case Action.Notify(String message) -> Cancelling.notify(turn, job, message);
            case Action.PutOnHold(boolean asUser) -> Holding.hold(turn, caller, job, tasks, asUser);
            case Action.Release _ -> Holding.release(turn, caller, job, tasks);
            case Action.Top _ -> Holding.top(turn, caller, job, tasks);
            case Action.Requeue(boolean held) -> Interrupting.requeue(turn, job, tasks, held);
            case Action.Suspend _ -> Interrupting.suspend(turn, caller, job);
            case Action.Resume _ -> Interrupting.resume(turn, caller, job);
            case Action.Update(JobUpdate update) -> Updating.update(turn, caller, job, tasks, update, past.outcomes());
        }
    }
}
