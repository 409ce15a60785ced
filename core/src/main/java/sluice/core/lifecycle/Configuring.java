package sluice.core.lifecycle;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import sluice.core.accounts.Charging;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.job.Reason;
import sluice.model.job.Run;
import sluice.model.node.Observation;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.step.StopCause;

/**
 * A job that has its allocation, but waits for its nodes to be turned on or for PrologSlurmctld. It has no step yet, and
 * its clock starts when the wait is over.
 */
public final class Configuring {
    private Configuring() {}

    /** What a job that is given this allocation now has to wait for. */
    static Set<Run.Awaited> awaited(Turn turn, Allocation allocation) {
        Set<Run.Awaited> awaited = EnumSet.noneOf(Run.Awaited.class);
        if (!areAwake(turn, allocation)) awaited.add(Run.Awaited.NODES);
        if (!turn.config().hooks().controllerPrologs().isEmpty()) awaited.add(Run.Awaited.CONTROLLER_PROLOG);
        return awaited.isEmpty() ? Set.of() : awaited;
    }

    /** Lets the job go on if its nodes are all on. Returns whether it still waits for one. */
    public static boolean reviewNodes(Turn turn, JobId id) {
        Job job = turn.cluster().job(id);
        if (job == null || !job.awaits(Run.Awaited.NODES)) return false;
        if (!areAwake(turn, Objects.requireNonNull(job.run()).staying())) return true;
        stopAwaiting(turn, job, Run.Awaited.NODES);
        return false;
    }

    /** After a failure a batch job gets one more try, and is then held, so that a broken prolog cannot make it spin. */
    public static void prologEnded(Turn turn, Observation.PrologEnded prolog) {
        Job job = turn.cluster().job(prolog.job());
        if (job == null || job.restarts() != prolog.restarts() || !job.awaits(Run.Awaited.CONTROLLER_PROLOG)) return;
        if (prolog.failure() == null) {
            stopAwaiting(turn, job, Run.Awaited.CONTROLLER_PROLOG);
            return;
        }
        boolean again = job.batch() != null && job.spec().mayRequeue();
        Ending ending = Ending.of(again ? JobState.REQUEUED : JobState.FAILED, turn.now())
                .withExit(new ExitStatus(1, 0))
                .withReason(Reason.LAUNCH_FAILURE)
                .withCause(prolog.failure() + ".");
        Hold hold = job.restarts() == 0 ? Hold.NONE : Hold.REQUEUE;
        Stopping.stop(turn, job, ending, StopCause.REQUEUE, again ? hold : null);
    }

    /** A heterogeneous job begins as one, when its last component is ready. */
    private static void stopAwaiting(Turn turn, Job job, Run.Awaited done) {
        Run run = Objects.requireNonNull(job.run());
        Set<Run.Awaited> rest = EnumSet.copyOf(run.awaiting());
        rest.remove(done);
        turn.save(startingNow(turn, job.withRun(run.withAwaiting(rest))));
        List<Job> components =
                turn.cluster().components(Objects.requireNonNull(turn.cluster().job(job.id())));
        if (components.stream().anyMatch(each -> each.configuring() || each.run() == null || each.ending() != null))
            return;
        for (Job each : components) {
            // One that was ready before the others has been counted as running.
            Charging.refund(turn, each, turn.now().minus(each.elapsed(turn.now())), turn.now());
        }
        List<Job> begun = components.size() == 1
                ? components
                : components.stream()
                        .map(each -> turn.save(startingNow(turn, each)))
                        .toList();
        Starting.launchScript(turn, begun.getFirst());
        for (Job each : begun) if (each.phase() instanceof Phase.Suspended) Starting.pace(turn, each);
    }

    private static Job startingNow(Turn turn, Job job) {
        Run run = Objects.requireNonNull(job.run()).withStarted(turn.now()).withSuspendedFor(Duration.ZERO);
        return job.phase() instanceof Phase.Suspended
                ? job.withPhase(new Phase.Suspended(run, turn.now(), job.awaitsCpus()))
                : job.withRun(run);
    }

    private static boolean areAwake(Turn turn, Allocation allocation) {
        for (NodeShare share : allocation.shares()) {
            Node node = turn.cluster().node(share.node());
            if (node != null && !node.isAwake()) return false;
        }
        return true;
    }
}
