package sluice.core.control;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Draining;
import sluice.core.lifecycle.Reconciling;
import sluice.core.lifecycle.Refusals;
import sluice.core.nodes.Cabling;
import sluice.core.nodes.Reporting;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.Partition;
import sluice.model.event.EditedPartitions;
import sluice.model.event.Event;
import sluice.model.node.Contact;
import sluice.model.node.Member;
import sluice.model.node.NodeStatus;
import sluice.model.node.PowerState;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.user.Caller;

/** Changes nodes and partitions. The controller has checked that the caller may. */
public final class Administering {
    private Administering() {}

    public static Reply.Done updateNodes(Turn turn, Caller caller, Command.UpdateNodes command) {
        var statuses = new ArrayList<NodeStatus>();
        for (String name : command.nodes()) {
            Node node = turn.cluster().node(name);
            if (node == null) throw Refusals.unknownNode(name);
            NodeStatus status = node.status().withOutage(outage(turn, caller, node, command));
            statuses.add(
                    command.change() == Command.NodeChange.RESUME ? status.withPower(resumed(status.power())) : status);
        }
        if (command.change() == Command.NodeChange.RESUME)
            command.nodes()
                    .forEach(name -> Cabling.waive(
                            turn, Objects.requireNonNull(turn.cluster().node(name))));
        statuses.forEach(status -> turn.emit(new Event.NodeChanged(status)));
        if (command.change() == Command.NodeChange.RESUME) {
            // A node that is still silent gets SlurmdTimeout anew.
            command.nodes().stream()
                    .map(name -> Objects.requireNonNull(turn.cluster().node(name)))
                    .filter(node -> node.isSilent())
                    .forEach(node -> turn.emit(node.reached(Contact.Reach.AWAITED)));
        }
        if (command.change() == Command.NodeChange.DOWN) {
            command.nodes()
                    .forEach(node -> Reconciling.loseAll(
                            turn,
                            node,
                            "Node " + node + " was set down: " + Draining.oneLine(String.valueOf(command.reason()))));
        }
        return new Reply.Done();
    }

    public static Reply.Done savePartition(Turn turn, Command.SavePartition command) {
        Partition old = turn.cluster().partition(command.partition().name());
        Partition partition = withOpenness(turn, old, command.partition());
        if (old == null && !command.create()) throw Refusals.unknownPartition(partition.name());
        if (old != null && command.create()) {
            throw new Refused(
                    Code.DUPLICATE_PARTITION,
                    "Partition " + partition.name() + " exists.",
                    "Change it with scontrol update.");
        }
        for (String node : partition.nodes()) if (turn.cluster().node(node) == null) throw Refusals.unknownNode(node);
        var partitions = new ArrayList<>(turn.config().partitions());
        partitions.replaceAll(each -> each.name().equals(partition.name())
                ? partition
                : each.withIsDefault(each.isDefault() && !partition.isDefault()));
        if (old == null) partitions.add(partition);
        return replace(turn, partitions);
    }

    public static Reply.Done deletePartition(Turn turn, String name) {
        if (turn.cluster().partition(name) == null) throw Refusals.unknownPartition(name);
        if (turn.cluster().jobs().stream()
                .anyMatch(job -> job.spec().partitions().contains(name))) {
            throw new Refused(
                    Code.PARTITION_IN_USE,
                    "Partition " + name + " still has jobs.",
                    "squeue -p " + name + " lists them.");
        }
        return replace(
                turn,
                turn.config().partitions().stream()
                        .filter(each -> !each.name().equals(name))
                        .toList());
    }

    /** A partition that is given a list of nodes takes in those that join later only if the list has all there are. */
    private static Partition withOpenness(Turn turn, @Nullable Partition old, Partition asked) {
        if (old != null && old.nodes().equals(asked.nodes())) return asked;
        boolean all = asked.allNodes()
                && asked.nodes().size() == turn.cluster().nodes().size();
        return asked.withAllNodes(all).withNodeFeatures(List.of());
    }

    private static NodeStatus.@Nullable Outage outage(
            Turn turn, Caller caller, Node node, Command.UpdateNodes command) {
        NodeStatus.Outage old = node.status().outage();
        String reason = command.reason();
        boolean needsOutage =
                command.change() == Command.NodeChange.RESUME || command.change() == Command.NodeChange.REASON;
        PowerState power = node.status().power();
        boolean callsOffPower =
                command.change() == Command.NodeChange.RESUME && !resumed(power).equals(power);
        if (needsOutage && old == null && !callsOffPower) {
            throw new Refused(
                    Code.INVALID_NODE_STATE,
                    "Node " + node.name() + " is in service.",
                    "sinfo -R lists those that are not.");
        }
        if (command.change() == Command.NodeChange.RESUME) {
            checkFitToResume(turn, node);
            return null;
        }
        if (reason == null || reason.isBlank()) {
            throw new Refused(Code.BAD_VALUE, "Taking a node out of service needs a reason.", "Add Reason=TEXT.");
        }
        boolean down = command.change() == Command.NodeChange.DOWN || (old != null && old.down());
        // A new reason for an outage does not change what ends it.
        boolean same = old != null
                && (command.change() == Command.NodeChange.REASON || old.cause() == NodeStatus.Cause.REVOCATION)
                && !old.cause().passes();
        NodeStatus.Cause cause = old != null && same ? old.cause() : NodeStatus.Cause.ADMINISTRATOR;
        return new NodeStatus.Outage(down, Draining.oneLine(reason), caller.user(), turn.now(), cause);
    }

    /** RESUME calls off a request to power down, and ends the wait for SuspendTimeout. */
    private static PowerState resumed(PowerState power) {
        if (power.stage() == PowerState.Stage.POWERING_DOWN) return PowerState.OFF.withRequest(power.request());
        return power.isAskedDown() ? power.withRequest(PowerState.Request.NONE) : power;
    }

    private static void checkFitToResume(Turn turn, Node node) {
        Member member = turn.cluster().member(node.name());
        if (member != null && member.revoked()) {
            throw new Refused(
                    Code.INVALID_NODE_STATE,
                    "Node " + node.name() + " was revoked.",
                    "Join it again, with a new token.");
        }
        String shortfall = Reporting.shortfall(turn.config(), node.config(), node.status());
        if (shortfall != null) {
            throw new Refused(
                    Code.INVALID_NODE_STATE,
                    "Node " + node.name() + " has less than is configured: " + shortfall + ".",
                    "Correct its NodeName line, and run scontrol reconfigure.");
        }
    }

    private static Reply.Done replace(Turn turn, List<Partition> partitions) {
        turn.emit(new Event.PartitionsChanged(
                new EditedPartitions(turn.state().configured().partitions(), List.copyOf(partitions))));
        return new Reply.Done();
    }
}
