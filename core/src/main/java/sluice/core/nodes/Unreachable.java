package sluice.core.nodes;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import sluice.core.lifecycle.Reconciling;
import sluice.core.lifecycle.StepEnding;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.job.Phase;
import sluice.model.node.Contact;
import sluice.model.node.NodeReport;
import sluice.model.node.NodeStatus;
import sluice.model.step.Step;
import sluice.model.step.StopCause;

/**
 * What becomes of a node that cannot be reached, and of its work. Until the node is dead or set down, only work that was
 * cancelled is written off, so a short cut costs nothing. What was written off is stale: it is killed when the node
 * returns, before the node takes a job.
 */
public final class Unreachable {
    private static final Set<StopCause> CANCELLATIONS = Set.of(StopCause.CANCELLED, StopCause.KILLED);

    private Unreachable() {}

    public static void disconnected(Turn turn, String name) {
        Node node = turn.cluster().node(name);
        if (node != null && node.responding()) turn.emit(node.reached(Contact.Reach.AWAITED));
    }

    public static void silent(Turn turn, String name) {
        Node node = turn.cluster().node(name);
        if (node != null && !node.isSilent()) turn.emit(node.reached(Contact.Reach.SILENT));
    }

    /** A node that was out of service already keeps its reason, and so stays out when it returns. */
    public static void dead(Turn turn, String name) {
        Node node = turn.cluster().node(name);
        if (node == null) return;
        if (node.status().outage() == null || node.status().lacksOnlyLink()) {
            var outage = NodeStatus.Outage.of(NodeStatus.Cause.SILENCE, "Not responding", turn.now());
            turn.emit(new Event.NodeChanged(node.status().withOutage(outage)));
        }
        giveUp(turn, name, "Node " + name + " stopped responding.");
    }

    /** Ends the steps whose reports cannot come, and are not worth waiting for. */
    public static void settle(Turn turn) {
        int eventsBefore;
        // The end of a job's last step on one node may start its Epilog on another.
        do {
            eventsBefore = turn.eventCount();
            for (String name : turn.state().unreachable()) {
                Node node = Objects.requireNonNull(turn.cluster().node(name));
                if (node.isDown() || node.contact().reach() == Contact.Reach.DEAD) writeOff(turn, name);
                else writeOffCancelled(turn, name);
            }
        } while (turn.eventCount() > eventsBefore);
    }

    static void giveUp(Turn turn, String name, String cause) {
        turn.emit(Objects.requireNonNull(turn.cluster().node(name)).reached(Contact.Reach.DEAD));
        Reconciling.loseAll(turn, name, cause);
        writeOff(turn, name);
    }

    static void writeOff(Turn turn, String node) {
        endAll(turn, node, StopCause.LOST, _ -> true);
    }

    /** A job that is to run again waits for the node, so that its attempts do not overlap. */
    private static void writeOffCancelled(Turn turn, String node) {
        endAll(turn, node, StopCause.CANCELLED, step -> {
            Job job = Objects.requireNonNull(turn.cluster().job(step.key().job()));
            return job.phase() instanceof Phase.Stopping stopping
                    ? stopping.requeueAs() == null && stopping.ending().state() == JobState.CANCELLED
                    : step.stop() != null && CANCELLATIONS.contains(step.stop());
        });
    }

    /** The end of a job's last step may start its Epilog, which cannot report either. */
    private static void endAll(Turn turn, String node, StopCause cause, Predicate<Step> chosen) {
        List<Step> steps;
        do {
            steps = Reconciling.stepsOn(turn, node).stream().filter(chosen).toList();
            if (!steps.isEmpty() && turn.cluster().isRemote(node)) markStale(turn, node, steps);
            steps.forEach(
                    step -> StepEnding.record(turn, NodeReport.StepEnded.without(node, step.key(), turn.now(), cause)));
        } while (!steps.isEmpty());
    }

    /** The node's next inventory is no proof that they are gone: it may have been on its way before their launch arrived. */
    private static void markStale(Turn turn, String node, List<Step> steps) {
        Contact contact = Objects.requireNonNull(turn.cluster().node(node)).contact();
        var stale = new LinkedHashSet<>(contact.stale());
        steps.forEach(step -> stale.add(step.key()));
        turn.emit(new Event.ContactChanged(node, contact.withStale(stale)));
    }
}
