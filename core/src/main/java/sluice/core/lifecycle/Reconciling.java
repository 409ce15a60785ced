package sluice.core.lifecycle;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.event.Event;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Run;
import sluice.model.node.Contact;
import sluice.model.node.Member;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.node.Restoration;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;

/** Squares the state with what the nodes really have, after either side has restarted or they have lost touch. */
public final class Reconciling {
    private Reconciling() {}

    /** Returns the steps that run on the node and should not, having ordered them killed. */
    public static Set<StepKey> inventory(
            Turn turn, String node, boolean rebooted, Set<StepKey> live, List<NodeReport.StepEnded> ended) {
        Set<StepKey> earlier = stepsOn(turn, node).stream().map(Step::key).collect(Collectors.toSet());
        // Work that finished before the reboot keeps its result; only then is the rest given up.
        ended.stream().filter(end -> !StepEnding.wasLost(end)).forEach(end -> StepEnding.record(turn, end));
        if (rebooted) loseStarted(turn, node, "Node " + node + " was restarted while it ran.");
        ended.stream().filter(StepEnding::wasLost).forEach(end -> StepEnding.record(turn, end));

        for (Step step : stepsOn(turn, node)) {
            if (!earlier.contains(step.key())) continue; // An Epilog that has just been launched.
            // Claims do not survive a reboot, so launching again could run it twice.
            if (rebooted)
                StepEnding.record(turn, NodeReport.StepEnded.without(node, step.key(), turn.now(), StopCause.LOST));
            else if (!live.contains(step.key()) && isFromBackup(turn, step)) loseSinceBackup(turn, step, node);
            else remind(turn, step, node, live.contains(step.key()));
        }
        var stale = new LinkedHashSet<StepKey>();
        for (StepKey key : live) {
            Step step = turn.cluster().step(key);
            if (step == null || !step.unfinished().contains(node)) stale.add(key);
        }
        kill(turn, node, stale);
        return stale;
    }

    /** After a reload of the state, for the nodes as they were before it: orders may have been dropped with the old one. */
    public static void resume(Turn turn, Iterable<Node> before) {
        for (Node old : before) {
            Node node = turn.cluster().node(old.name());
            if (node == null || node.status().bootId() == null || node.contact().equals(old.contact())) continue;
            Member member = turn.cluster().member(node.name());
            if (member != null && member.revoked()) continue;
            // A member may have rebooted meanwhile, so it is reminded only in answer to a new inventory.
            Contact contact = turn.cluster().isRemote(node.name()) && old.responding()
                    ? old.contact().withReach(Contact.Reach.AWAITED)
                    : old.contact();
            if (!contact.equals(node.contact())) turn.emit(new Event.ContactChanged(node.name(), contact));
            if (contact.reach() != Contact.Reach.RESPONDING) continue;
            stepsOn(turn, node.name()).forEach(step -> remind(turn, step, node.name(), false));
            kill(turn, node.name(), old.contact().stale());
        }
    }

    /** Ends the jobs on nodes that the configuration no longer has. They may still be running, so none is requeued. */
    public static void dropUnknownNodes(Turn turn) {
        List<String> unknown = turn.cluster()
                .started()
                .flatMap(job -> job.nodes().stream())
                .filter(node -> turn.cluster().node(node) == null)
                .distinct()
                .toList();
        for (String node : unknown) {
            for (JobId id : turn.cluster()
                    .started()
                    .filter(job -> job.nodes().contains(node))
                    .map(Job::id)
                    .toList()) {
                Job job = turn.cluster().job(id);
                if (job != null)
                    Stopping.lose(turn, job, node, "Node " + node + " was taken out of the configuration.", null);
            }
            for (Step step :
                    turn.cluster().steps().stream().flatMap(List::stream).toList()) {
                if (step.unfinished().contains(node)) {
                    StepEnding.record(turn, NodeReport.StepEnded.without(node, step.key(), turn.now(), StopCause.LOST));
                }
            }
        }
    }

    /** Ends every job on the node, and requeues those that allow it. One with --no-kill loses only the node. */
    public static void loseAll(Turn turn, String node, String cause) {
        lose(turn, node, cause, _ -> true);
    }

    /** The same, but for the jobs that only wait for the node to boot. */
    public static void loseStarted(Turn turn, String node, String cause) {
        lose(turn, node, cause, run -> !run.configuring());
    }

    /** The steps whose end the node has yet to report. */
    public static List<Step> stepsOn(Turn turn, String node) {
        return Objects.requireNonNull(turn.cluster().node(node)).tenants().stream()
                .flatMap(tenant -> turn.cluster().stepsOf(tenant.job()).stream())
                .filter(step -> step.unfinished().contains(node))
                .toList();
    }

    private static void lose(Turn turn, String node, String cause, Predicate<Run> affected) {
        for (Node.Tenant tenant :
                Objects.requireNonNull(turn.cluster().node(node)).tenants()) {
            Job job = turn.cluster().job(tenant.job());
            if (job == null) continue;
            Run run = job.run();
            if (run == null || run.leaving().contains(node) || !affected.test(run)) continue;
            if (job.spec().survivesNodeFailure() && Shrinking.canSpare(job, List.of(node))) {
                Shrinking.release(turn, job, List.of(node), StopCause.NODE_FAILURE);
            } else {
                Stopping.lose(turn, job, node, cause, Hold.NONE);
            }
        }
    }

    private static boolean isFromBackup(Turn turn, Step step) {
        Restoration restoration = turn.cluster().registry().get(Restoration.class, Restoration.KEY);
        return restoration != null && !step.started().isAfter(restoration.lastStart());
    }

    /** It has most likely run to its end, so its job is not requeued. */
    private static void loseSinceBackup(Turn turn, Step step, String node) {
        Job job = turn.cluster().job(step.key().job());
        if (job != null && step.key().step().isBatch())
            Stopping.lose(
                    turn,
                    job,
                    node,
                    "It was running at the backup that was restored, and its result is not known.",
                    null);
        StepEnding.record(turn, NodeReport.StepEnded.without(node, step.key(), turn.now(), StopCause.LOST));
    }

    private static void kill(Turn turn, String node, Set<StepKey> stale) {
        stale.forEach(key -> turn.order(new NodeOrder.Stop(node, key, StopCause.ABANDONED)));
    }

    private static void remind(Turn turn, Step step, String node, boolean knownToRun) {
        Starting.remind(
                turn, Objects.requireNonNull(turn.cluster().job(step.key().job())), step, node, knownToRun);
    }
}
