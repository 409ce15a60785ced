package sluice.core.lifecycle;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.HetPart;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.job.Reason;
import sluice.model.job.Run;
import sluice.model.node.Contact;
import sluice.model.node.NodeReport;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StepShare;
import sluice.model.step.StopCause;

/**
 * A job's Prolog and Epilog, each a hidden step on all of its nodes. No other step starts before the Prolog has ended
 * everywhere, and the job keeps its resources until the Epilog has. Neither is ever stopped or suspended: the node holds
 * each to its own time limit.
 */
final class NodeHooks {
    private NodeHooks() {}

    /** Returns false if there is none to wait for. */
    static boolean startProlog(Turn turn, List<Job> components) {
        if (turn.config().hooks().prologs().isEmpty()) return false;
        components.forEach(job -> start(turn, job, StepId.PROLOG, job.nodes()));
        return true;
    }

    static boolean awaitsProlog(Turn turn, Job job) {
        return turn.cluster().step(new StepKey(job.id(), job.restarts(), StepId.PROLOG)) != null;
    }

    /** A job that never got past configuring has not been on its nodes, and they may be turned off. */
    static boolean hasEpilog(Turn turn, Run run) {
        return !turn.config().hooks().epilogs().isEmpty() && !run.configuring();
    }

    /** For nodes on which the job has no step left. Returns false if there is none to wait for. */
    static boolean startEpilog(Turn turn, Job job, Collection<String> nodes) {
        if (!hasEpilog(turn, Objects.requireNonNull(job.run()))) return false;
        List<String> answering =
                nodes.stream().filter(node -> mayAnswer(turn, node)).toList();
        if (!answering.isEmpty()) start(turn, job, StepId.EPILOG, answering);
        return !answering.isEmpty();
    }

    /** Takes one node's result. The step is as it stands after that. */
    static void record(Turn turn, Step step, NodeReport.StepEnded report) {
        boolean prolog = step.key().step().equals(StepId.PROLOG);
        String failure = failureOf(report);
        if (failure != null) {
            String reason = (prolog ? "Prolog" : "Epilog") + " error: " + failure + ", for job "
                    + step.key().job();
            Draining.drain(turn, report.node(), reason);
        }
        if (prolog) prologEnded(turn, step, report, failure);
        else if (step.unfinished().isEmpty()) epilogEnded(turn, step);
    }

    private static void prologEnded(Turn turn, Step step, NodeReport.StepEnded report, @Nullable String failure) {
        Job job = jobOf(turn, step);
        Run run = Objects.requireNonNull(job.run());
        if (job.ending() == null && !run.leaving().contains(report.node())) {
            if (failure != null) fail(turn, job, report.node(), failure);
            else if (StepEnding.wasLost(report)) StepEnding.loseWithItsSupervisor(turn, job, report.node());
        }
        if (!step.unfinished().isEmpty()) return;
        HetPart het = job.het();
        launchIfPrepared(turn, het == null ? job.id() : het.leader());
        StepEnding.moveOn(turn, job.id());
    }

    private static void launchIfPrepared(Turn turn, JobId leader) {
        Job job = turn.cluster().job(leader);
        if (job == null || job.run() == null || job.ending() != null) return;
        if (turn.cluster().components(job).stream().anyMatch(each -> awaitsProlog(turn, each))) return;
        Starting.launchBatchStep(turn, job);
        if (job.phase() instanceof Phase.Suspended) Starting.pace(turn, job);
    }

    private static void epilogEnded(Turn turn, Step step) {
        Job job = jobOf(turn, step);
        if (Objects.requireNonNull(job.run()).leaving().containsAll(step.nodes())) {
            Shrinking.giveUp(turn, job, step.nodes());
            StepEnding.moveOn(turn, job.id());
        } else {
            Stopping.finishStopped(turn, job);
        }
    }

    /** Held by default, since a job that fails every node's Prolog would otherwise drain them all. */
    private static void fail(Turn turn, Job job, String node, String failure) {
        boolean again = job.batch() != null && job.spec().mayRequeue();
        Ending ending = Ending.of(again ? JobState.REQUEUED : JobState.FAILED, turn.now())
                .withExit(new ExitStatus(1, 0))
                .withReason(Reason.LAUNCH_FAILURE)
                .withFailedNode(node)
                .withCause("The Prolog failed on " + node + ": " + failure + ".");
        Hold hold = turn.config().hooks().holdAfterPrologFailure()
                ? Hold.REQUEUE
                : turn.config().requeueing().afterFailedLaunch(job.restarts());
        Stopping.stop(turn, job, ending, StopCause.NODE_FAILURE, again ? hold : null);
    }

    /** Null also if it was lost with its node, which says nothing against the program. */
    private static @Nullable String failureOf(NodeReport.StepEnded report) {
        if (report.stoppedFor() == StopCause.TIME_LIMIT) return "timed out";
        if (report.stoppedFor() != null) return null;
        if (report.failure() != null) return report.failure();
        return report.exit().succeeded() ? null : "exit status " + report.exit().shellStatus();
    }

    private static void start(Turn turn, Job job, StepId id, List<String> nodes) {
        Set<String> chosen = Set.copyOf(nodes);
        List<StepShare> shares = Objects.requireNonNull(job.run()).allocation().shares().stream()
                .filter(share -> chosen.contains(share.node()))
                .map(share -> new StepShare(share, List.of()))
                .toList();
        var key = new StepKey(job.id(), job.restarts(), id);
        Starting.launch(turn, job, Step.starting(key, null, null, shares, turn.now()));
    }

    private static boolean mayAnswer(Turn turn, String name) {
        Node node = turn.cluster().node(name);
        if (node == null) return false;
        return node.responding()
                || (!node.isDown() && node.isAwake() && node.contact().reach() != Contact.Reach.DEAD);
    }

    private static Job jobOf(Turn turn, Step step) {
        return Objects.requireNonNull(turn.cluster().job(step.key().job()));
    }
}
