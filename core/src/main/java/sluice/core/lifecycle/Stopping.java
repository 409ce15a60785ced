package sluice.core.lifecycle;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.core.dependency.Dependencies;
import sluice.core.responsive.Learning;
import sluice.core.state.Turn;
import sluice.model.dependency.Dependency;
import sluice.model.event.Event;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.HetPart;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Mail;
import sluice.model.job.Phase;
import sluice.model.job.Reason;
import sluice.model.job.Run;
import sluice.model.node.NodeOrder;
import sluice.model.step.Step;
import sluice.model.step.StopCause;

/**
 * Ends jobs. A job with live steps first has them stopped, and keeps its resources until the last has reported, so
 * nothing new starts beside its processes. The first reason to stop a job stands.
 */
public final class Stopping {
    private Stopping() {}

    /** With a {@code requeueAs}, the job then waits for another attempt. A heterogeneous job follows its leader. */
    public static void stop(Turn turn, Job job, Ending ending, StopCause cause, @Nullable Hold requeueAs) {
        HetPart het = job.het();
        boolean together = het != null
                && (het.offset() == 0
                        || requeueAs != null
                        || job.run() == null
                        || turn.cluster().components(job).stream().anyMatch(Job::configuring));
        if (together) {
            for (Job other : turn.cluster().components(job)) {
                if (!other.id().equals(job.id())) stopAlone(turn, other, ending, cause, requeueAs);
            }
        }
        stopAlone(turn, job, ending, cause, requeueAs);
    }

    public static void timeOut(Turn turn, Job job, Instant at) {
        stop(turn, job, Ending.of(JobState.TIMEOUT, at).withReason(Reason.TIME_LIMIT), StopCause.TIME_LIMIT, null);
    }

    /** Ends a job whose node has failed it. It runs again if it allows that and {@code requeueAs} is given. */
    static void lose(Turn turn, Job job, String node, String cause, @Nullable Hold requeueAs) {
        Ending ending = Ending.of(JobState.NODE_FAIL, turn.now())
                .withReason(Reason.NODE_DOWN)
                .withCause(cause)
                .withFailedNode(node);
        boolean again = job.batch() != null && job.spec().mayRequeue();
        stop(turn, job, ending.withExit(new ExitStatus(1, 0)), StopCause.NODE_FAILURE, again ? requeueAs : null);
    }

    public static void stopStep(Turn turn, Step step, StopCause cause) {
        if (step.key().step().isHook()) return;
        StopCause earlier = step.stop();
        boolean harsher = cause == StopCause.ABANDONED || (cause == StopCause.KILLED && earlier != StopCause.ABANDONED);
        if (earlier == cause || (earlier != null && !harsher)) return;
        turn.emit(new Event.StepChanged(step.withStop(cause)));
        step.unfinished().forEach(node -> turn.order(new NodeOrder.Stop(node, step.key(), cause)));
    }

    /** Gives an ended job its next attempt. */
    public static void requeue(Turn turn, Job ended, Hold hold) {
        Job next = turn.save(ended.withRestarts(ended.restarts() + 1)
                .withDependency(Dependency.NONE)
                .withSubmitted(turn.now())
                .withEligible(null)
                .withPhase(new Phase.Pending(hold)));
        Mailing.ofTask(turn, next, Mail.Type.REQUEUE);
    }

    /** Once a stopping job's last step has ended, starts its Epilog, or ends it if there is none. */
    static void finishIfQuiet(Turn turn, Job job) {
        if (turn.cluster().stepsOf(job.id()).isEmpty() && !NodeHooks.startEpilog(turn, job, job.nodes()))
            finishStopped(turn, job);
    }

    static void finishStopped(Turn turn, Job job) {
        if (job.phase() instanceof Phase.Stopping(Run run, Ending ending, Hold requeueAs))
            finish(turn, job, run, ending, requeueAs);
    }

    private static void stopAlone(Turn turn, Job job, Ending given, StopCause cause, @Nullable Hold requeueAs) {
        Ending ending = notTooEarly(given, job);
        List<Step> steps = turn.cluster().stepsOf(job.id());
        Run run = job.run();
        if (run == null || (steps.isEmpty() && !NodeHooks.hasEpilog(turn, run))) {
            if (run != null || requeueAs == null) finish(turn, job, runUntil(job, ending.at()), ending, requeueAs);
            return;
        }
        if (!(job.phase() instanceof Phase.Stopping stopping)) {
            turn.save(job.withPhase(
                    new Phase.Stopping(Objects.requireNonNull(runUntil(job, ending.at())), ending, requeueAs)));
        } else if (stopping.requeueAs() != null && ending.state() == JobState.CANCELLED) {
            // Cancelling a job that is on its way back to the queue must still end it.
            turn.save(job.withPhase(
                    new Phase.Stopping(run, ending.withAt(stopping.ending().at()), null)));
        }
        steps.forEach(step -> stopStep(turn, step, cause));
        if (steps.isEmpty()) StepEnding.moveOn(turn, job.id());
    }

    /** Late news, or a clock that was set back, must not make a job end before it had started or was last suspended. */
    static Ending notTooEarly(Ending ending, Job job) {
        Run run = job.run();
        if (run == null) return ending;
        Instant earliest = job.phase() instanceof Phase.Suspended suspended
                ? suspended.since()
                : run.started().plus(run.suspendedFor());
        return ending.at().isBefore(earliest) ? ending.withAt(earliest) : ending;
    }

    private static @Nullable Run runUntil(Job job, Instant end) {
        if (!(job.phase() instanceof Phase.Suspended(Run run, Instant since, var _))) return job.run();
        return run.withSuspendedFor(run.suspendedFor().plus(Duration.between(since, end)));
    }

    private static void finish(Turn turn, Job job, @Nullable Run run, Ending ending, @Nullable Hold requeueAs) {
        Job ended = turn.save(job.withPhase(new Phase.Ended(run, ending)));
        Learning.from(turn, ended);
        if (requeueAs != null) {
            requeue(turn, ended, requeueAs);
            return;
        }
        Dependencies.announce(turn, ended);
        Mailing.ended(turn, ended);
    }
}
