package sluice.core.lifecycle;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.event.Event;
import sluice.model.job.Hold;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Run;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.node.NodeStatus;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.model.user.User;

/** Squares the state with what the nodes really have, after either side has restarted. */
public final class Reconciling {
    private static final User SYSTEM = new User(0, "root", 0, "root");

    private Reconciling() {}

    public static void inventory(Turn turn, NodeReport.Inventory inventory) {
        Node node = turn.cluster().node(inventory.node());
        if (node == null) return;
        String name = node.name();
        boolean rebooted = node.status().bootId() != null
                && !inventory.bootId().equals(node.status().bootId());
        // Work that finished before the reboot keeps its result; only then is the rest given up.
        inventory.ended().stream().filter(end -> !StepEnding.wasLost(end)).forEach(end -> StepEnding.record(turn, end));
        if (rebooted) loseAll(turn, name, "Node " + name + " was restarted while it ran.");
        inventory.ended().stream().filter(StepEnding::wasLost).forEach(end -> StepEnding.record(turn, end));
        Set<StepKey> live = Set.copyOf(inventory.live());
        for (Step step : stepsOn(turn, name)) {
            // Claims do not survive a reboot, so launching again could run it twice.
            if (rebooted)
                StepEnding.record(turn, NodeReport.StepEnded.without(name, step.key(), turn.now(), StopCause.LOST));
            else remind(turn, step, name, live.contains(step.key()));
        }
        for (StepKey key : inventory.live()) {
            if (turn.cluster().step(key) == null) turn.order(new NodeOrder.Stop(name, key, StopCause.ABANDONED));
        }
        NodeStatus status = node.status().withBootId(inventory.bootId());
        String drainReason = node.config().drainReason();
        if (node.status().bootId() == null && drainReason != null) {
            status = status.withOutage(new NodeStatus.Outage(false, drainReason, SYSTEM, turn.now()));
        }
        if (!status.equals(node.status())) turn.emit(new Event.NodeChanged(status));
        turn.emit(new Event.NodeResponded(name));
    }

    /** After a reload of the state, for nodes that registered before it: orders may have been dropped with the old one. */
    public static void resume(Turn turn, Collection<String> respondingNodes) {
        for (String node : respondingNodes) {
            stepsOn(turn, node).forEach(step -> remind(turn, step, node, false));
            turn.emit(new Event.NodeResponded(node));
        }
    }

    /** Ends the jobs on nodes that the configuration no longer has. They may still be running, so none is requeued. */
    public static void dropUnknownNodes(Turn turn) {
        List<String> unknown = turn.cluster().jobs().stream()
                .flatMap(job -> job.nodes().stream())
                .filter(node -> turn.cluster().node(node) == null)
                .distinct()
                .toList();
        for (String node : unknown) {
            for (JobId id : turn.cluster().jobs().stream()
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
        for (Node.Tenant tenant :
                Objects.requireNonNull(turn.cluster().node(node)).tenants()) {
            Job job = turn.cluster().job(tenant.job());
            if (job == null) continue;
            Run run = job.run();
            if (run == null || run.leaving().contains(node)) continue;
            if (job.spec().survivesNodeFailure() && Shrinking.canSpare(job, List.of(node))) {
                Shrinking.release(turn, job, List.of(node), StopCause.NODE_FAILURE);
            } else {
                Stopping.lose(turn, job, node, cause, Hold.NONE);
            }
        }
    }

    private static void remind(Turn turn, Step step, String node, boolean knownToRun) {
        Starting.remind(
                turn, Objects.requireNonNull(turn.cluster().job(step.key().job())), step, node, knownToRun);
    }

    private static List<Step> stepsOn(Turn turn, String node) {
        return Objects.requireNonNull(turn.cluster().node(node)).tenants().stream()
                .flatMap(tenant -> turn.cluster().stepsOf(tenant.job()).stream())
                .filter(step -> step.unfinished().contains(node))
                .toList();
    }
}
