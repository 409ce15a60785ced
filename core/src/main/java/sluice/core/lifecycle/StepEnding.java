package sluice.core.lifecycle;

import java.time.Instant;
import java.util.Objects;
import sluice.core.accounts.Charging;
import sluice.core.preemption.Eviction;
import sluice.core.state.Alarms;
import sluice.core.state.Turn;
import sluice.model.event.Event;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.job.Reason;
import sluice.model.job.Run;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.step.Step;
import sluice.model.step.StepSpec;
import sluice.model.step.StopCause;

/** Takes a node's word that a step has ended there. A repeated report changes nothing, and is acknowledged again. */
public final class StepEnding {
    private StepEnding() {}

    public static void record(Turn turn, NodeReport.StepEnded report) {
        turn.order(new NodeOrder.Forget(report.node(), report.key()));
        if (report.leftProcesses()) Draining.drain(turn, report.node(), "Kill task failed, for step " + report.key());
        Step step = turn.cluster().step(report.key());
        if (step == null || !step.unfinished().contains(report.node())) return;
        Step updated = step.withUnfinished(step.unfinished().stream()
                        .filter(node -> !node.equals(report.node()))
                        .toList())
                .withExit(step.exit().worse(exitOf(report)))
                .withUsage(step.usage().plus(report.usage()))
                .withCause(step.cause() != null ? step.cause() : report.cause());
        if (step.key().step().isHook()) {
            boolean last = updated.unfinished().isEmpty();
            turn.emit(new Event.StepChanged(last ? updated.withEnding(endingOf(updated, report)) : updated));
            NodeHooks.record(turn, updated, report);
            return;
        }
        if (!updated.unfinished().isEmpty()) {
            turn.emit(new Event.StepChanged(updated));
            if (wasLost(report)) Stopping.stopStep(turn, updated, StopCause.NODE_FAILURE);
            return;
        }
        turn.emit(new Event.StepChanged(updated.withEnding(endingOf(updated, report))));
        Job job = Objects.requireNonNull(turn.cluster().job(report.key().job()));
        if (step.key().step().isBatch()) scriptEnded(turn, job, report);
        else stepEnded(turn, job, updated);
        moveOn(turn, job.id());
    }

    /** Does what waited for a step of the job to end. */
    static void moveOn(Turn turn, JobId id) {
        Job job = turn.cluster().job(id);
        if (job == null) return;
        if (job.ending() == null) Shrinking.finishIfQuiet(turn, job);
        else Stopping.finishIfQuiet(turn, job);
    }

    static void loseWithItsSupervisor(Turn turn, Job job, String node) {
        loseLaunch(turn, job, node, "Its supervisor on " + node + " was ended from outside.");
    }

    private static void loseLaunch(Turn turn, Job job, String node, String cause) {
        // A job that keeps killing its own supervisor would otherwise run for ever.
        Hold hold = turn.config().requeueing().afterFailedLaunch(job.restarts());
        Stopping.lose(turn, job, node, cause, hold);
    }

    private static Ending endingOf(Step step, NodeReport.StepEnded report) {
        StopCause cause = report.stoppedFor() != null ? report.stoppedFor() : step.stop();
        Ending ending = Ending.exited(step.exit(), report.at()).withCause(step.cause());
        if (wasLost(report) || (cause == StopCause.NODE_FAILURE && step.shares().size() > 1)) {
            return ending.withState(JobState.NODE_FAIL).withFailedNode(wasLost(report) ? report.node() : null);
        }
        StepSpec spec = step.spec();
        if (cause == StopCause.TIME_LIMIT
                && step.stop() == null
                && spec != null
                && !spec.limit().isUnlimited()) {
            return ending.withState(JobState.TIMEOUT);
        }
        if (ending.state() == JobState.OUT_OF_MEMORY) return ending;
        // As in Slurm, tasks that catch the signal to stop, and exit, decide their own state.
        boolean ran = report.stoppedFor() == null || step.usage().tasks() > 0;
        if ((ran && step.exit().signal() == 0) || report.failure() != null) return ending;
        return ending.withState(JobState.CANCELLED).withCancelledBy(step.cancelledBy());
    }

    private static void stepEnded(Turn turn, Job job, Step step) {
        // A step that was stopped with its job says nothing about the job. A script that ends takes its sruns with it,
        // and the news of that may come first.
        if (job.ending() != null || step.stop() == StopCause.ABANDONED) return;
        Run run = Objects.requireNonNull(job.run());
        Run after = run.withWorstStep(run.worstStep().worse(step.exit()))
                .withStepTrouble(run.stepTrouble() != null ? run.stepTrouble() : step.cause());
        if (!step.key().step().isTransfer() && !after.equals(run)) turn.save(job.withRun(after));
    }

    private static void scriptEnded(Turn turn, Job job, NodeReport.StepEnded report) {
        Ending own = Ending.exited(scriptExit(job, report), report.at()).withCause(report.cause());
        if (report.failure() != null) own = own.withReason(Reason.LAUNCH_FAILURE);
        if (job.phase() instanceof Phase.Stopping(Run run, Ending ending, Hold requeueAs)) {
            // After a restart, a limit or a lost node can be noticed before the news that the script had already ended.
            boolean overtaken = ending.state() == JobState.TIMEOUT || ending.state() == JobState.NODE_FAIL;
            if (overtaken
                    && job.het() == null
                    && report.stoppedFor() == null
                    && report.at().isBefore(ending.at())) {
                Ending earlier = Stopping.notTooEarly(own, job);
                Charging.refund(turn, job, earlier.at(), ending.at());
                turn.save(job.withPhase(new Phase.Stopping(run, earlier, null)));
            } else if (ending.state() != JobState.NODE_FAIL && !wasLost(report)) {
                turn.save(job.withPhase(new Phase.Stopping(run, ending.withExit(report.exit()), requeueAs)));
            }
        } else if (job.graceEnds() != null) {
            Eviction.finish(turn, job, exitOf(report));
        } else if (report.stoppedFor() == StopCause.TIME_LIMIT) {
            Instant at = Objects.requireNonNullElse(Alarms.cutOff(job, turn.config()), report.at());
            Ending timeout = Ending.of(JobState.TIMEOUT, at.isBefore(report.at()) ? at : report.at());
            Stopping.stop(
                    turn,
                    job,
                    timeout.withReason(Reason.TIME_LIMIT).withExit(report.exit()),
                    StopCause.TIME_LIMIT,
                    null);
        } else if (wasLost(report)) {
            String remark = report.stoppedFor() == StopCause.LOST ? report.remark() : null;
            if (remark == null) loseWithItsSupervisor(turn, job, report.node());
            else loseLaunch(turn, job, report.node(), remark);
        } else {
            Hold again = report.failure() == null ? turn.config().requeueing().afterExit(report.exit()) : null;
            Stopping.stop(
                    turn, job, again == null ? own : own.withState(JobState.REQUEUED), StopCause.JOB_ENDED, again);
        }
    }

    /** A script that fails after one of its steps has run out of memory has most likely failed of that. */
    private static ExitStatus scriptExit(Job job, NodeReport.StepEnded report) {
        ExitStatus exit = exitOf(report);
        boolean starved = Objects.requireNonNull(job.run()).worstStep().equals(ExitStatus.OUT_OF_MEMORY);
        return starved && !exit.succeeded() ? ExitStatus.OUT_OF_MEMORY : exit;
    }

    static boolean wasLost(NodeReport.StepEnded report) {
        return report.stoppedFor() == StopCause.LOST || report.stoppedFor() == StopCause.INTERRUPTED;
    }

    /** A step that could not start, or was lost, must not pass for a success. */
    private static ExitStatus exitOf(NodeReport.StepEnded report) {
        boolean failed = report.failure() != null || wasLost(report);
        return failed && report.exit().succeeded() ? new ExitStatus(1, 0) : report.exit();
    }
}
