package sluice.core.nodes;

import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import sluice.core.lifecycle.Reconciling;
import sluice.core.lifecycle.Refusals;
import sluice.core.state.Node;
import sluice.core.state.Roster;
import sluice.core.state.Snapshot;
import sluice.core.state.Turn;
import sluice.model.command.Reply;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.config.SlurmConf;
import sluice.model.event.EditedPartitions;
import sluice.model.event.Event;
import sluice.model.node.Contact;
import sluice.model.node.ExtraNode;
import sluice.model.node.Member;
import sluice.model.node.NodeStatus;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.reservation.Reservation;
import sluice.model.text.Excerpt;

/** Lets machines in, and puts them out. The controller has checked that the caller is an administrator. */
public final class Membership {
    private static final Pattern NAME = Pattern.compile("(?!(?i:all|default)$)[A-Za-z0-9][\\w.-]{0,63}");

    private Membership() {}

    /** A name is free if nothing answers to it. A new key for it is a new machine, so the old one's work is given up. */
    public static Reply.Done enrol(Turn turn, Member member) {
        String name = member.name();
        Member old = turn.cluster().member(name);
        Node node = turn.cluster().node(name);
        boolean sameMachine = old != null && old.fingerprint().equals(member.fingerprint());
        checkName(name);
        checkKey(turn, member);
        if (node != null && !sameMachine && node.responding()) {
            throw new Refused(
                    Code.INVALID_NODE_NAME,
                    "The name " + name + " is taken by a node that is running.",
                    old == null
                            ? "The controller's machine runs that node itself. Choose another name with --name."
                            : "Choose another name with --name, or stop or revoke that node first.");
        }
        if (node != null && member.role() == Member.Role.LOGIN) {
            throw new Refused(
                    Code.INVALID_NODE_NAME,
                    "The name " + name + " is that of a compute node.",
                    "Choose another name with --name, or delete that node first.");
        }
        if (old == null) checkRoom(turn, 1);
        turn.emit(new Event.EntrySaved(member.withRevokedAt(null)));
        ExtraNode extra = turn.cluster().registry().get(ExtraNode.class, name);
        if (node == null && member.role() == Member.Role.COMPUTE)
            turn.emit(new Event.EntrySaved(new ExtraNode(name, ExtraNode.Source.JOINED, null)));
        else if (node == null && extra != null) turn.emit(new Event.EntryDeleted(extra));
        if (node != null && !sameMachine) startAfresh(turn, node);
        return new Reply.Done();
    }

    /** Its jobs end as on a node that has failed. */
    public static Reply.Done revoke(Turn turn, String name) {
        Member member = turn.cluster().member(name);
        if (member == null) {
            throw new Refused(
                    Code.INVALID_NODE_NAME,
                    "No machine has joined as " + Excerpt.of(name) + ".",
                    "Only one that came with `sluice join` can be revoked.");
        }
        turn.emit(new Event.EntrySaved(member.withRevokedAt(turn.now())));
        Node node = turn.cluster().node(name);
        if (node != null) {
            var outage = NodeStatus.Outage.of(NodeStatus.Cause.REVOCATION, "Revoked", turn.now());
            turn.emit(new Event.NodeChanged(node.status().withOutage(outage)));
            Unreachable.giveUp(turn, name, "Node " + name + " was revoked.");
        }
        return new Reply.Done();
    }

    public static Reply.Done create(Turn turn, List<NodeConfig> nodes) {
        var names = new HashSet<String>();
        for (NodeConfig node : nodes) {
            checkName(node.name());
            Member member = turn.cluster().member(node.name());
            if (turn.cluster().node(node.name()) != null
                    || !names.add(node.name())
                    || (member != null && member.role() == Member.Role.LOGIN)) {
                throw new Refused(
                        Code.INVALID_NODE_NAME,
                        "There is already a node " + node.name() + ".",
                        "Choose another name, or delete that one first.");
            }
        }
        checkRoom(turn, nodes.size());
        add(turn, nodes, ExtraNode.Source.CREATED);
        return new Reply.Done();
    }

    /** Forgets idle nodes that slurm.conf does not name, and login nodes. Their keys no longer count. */
    public static Reply.Done delete(Turn turn, List<String> names) {
        Snapshot cluster = turn.cluster();
        for (String name : names) checkDeletable(cluster, name);
        for (String name : names) {
            Member member = cluster.member(name);
            if (member != null) turn.emit(new Event.EntryDeleted(member));
            forget(turn, name);
        }
        Reconfiguring.recompose(turn);
        return new Reply.Done();
    }

    /** Saves nodes that slurm.conf does not name, and puts the new ones into partitions. */
    static void add(Turn turn, List<NodeConfig> nodes, ExtraNode.Source source) {
        List<NodeConfig> newcomers = nodes.stream()
                .filter(node -> turn.cluster().node(node.name()) == null)
                .toList();
        List<Partition> before = turn.config().partitions();
        nodes.forEach(node -> turn.emit(new Event.EntrySaved(new ExtraNode(node.name(), source, node))));
        // Edited partitions list their nodes outright, so that one which was taken out stays out.
        if (turn.state().hasEditedPartitions() && !newcomers.isEmpty()) {
            turn.emit(new Event.PartitionsChanged(
                    new EditedPartitions(turn.state().configured().partitions(), Roster.admit(before, newcomers))));
        }
        Reconfiguring.recompose(turn);
    }

    /** So that a later node of this name inherits nothing. */
    static void forget(Turn turn, String name) {
        Node node = turn.cluster().node(name);
        ExtraNode extra = turn.cluster().registry().get(ExtraNode.class, name);
        if (node != null) turn.emit(new Event.NodeChanged(NodeStatus.fresh(node.config())));
        if (extra != null) turn.emit(new Event.EntryDeleted(extra));
        Describing.undo(turn, name);
    }

    private static void startAfresh(Turn turn, Node node) {
        NodeStatus status = node.status();
        // One that has never registered has no steps, and the jobs that wait for it to boot must go on waiting.
        if (status.bootId() != null) {
            Reconciling.loseStarted(turn, node.name(), "Node " + node.name() + " joined again with a new key.");
            Unreachable.writeOff(turn, node.name());
        }
        NodeStatus.Outage outage = status.outage();
        boolean stands = outage != null && outage.cause() == NodeStatus.Cause.ADMINISTRATOR;
        turn.emit(
                new Event.NodeChanged(status.withBootId(null).withHardware(null).withOutage(stands ? outage : null)));
        turn.emit(new Event.ContactChanged(node.name(), Contact.AWAITED));
    }

    private static void checkDeletable(Snapshot cluster, String name) {
        Node node = cluster.node(name);
        if (node == null && cluster.member(name) == null) throw Refusals.unknownNode(name);
        if (node == null) return;
        if (cluster.registry().get(ExtraNode.class, name) == null) {
            throw new Refused(
                    Code.INVALID_NODE_STATE,
                    "Node " + name + " is not a dynamic node.",
                    cluster.config().detected()
                            ? "It is the controller's own machine: drain it instead."
                            : "Take it out of slurm.conf, and run scontrol reconfigure.");
        }
        for (Reservation reservation : cluster.registry().all(Reservation.class)) {
            if (!reservation.nodes().contains(name)) continue;
            throw new Refused(
                    Code.NODES_BUSY,
                    "Node " + name + " is in reservation " + reservation.name() + ".",
                    "Change or delete that first.");
        }
        if (!node.tenants().isEmpty()) {
            throw new Refused(
                    Code.NODES_BUSY,
                    "Node " + name + " still has jobs.",
                    "Drain it and wait, or end them with scontrol update State=DOWN.");
        }
    }

    private static void checkKey(Turn turn, Member member) {
        for (Member other : turn.cluster().registry().all(Member.class)) {
            if (!other.fingerprint().equals(member.fingerprint())) continue;
            if (other.revoked()) {
                throw new Refused(Code.ACCESS_DENIED, "This machine's key was revoked.", "Join again with a new key.");
            }
            if (!other.name().equals(member.name())) {
                throw new Refused(
                        Code.INVALID_NODE_NAME,
                        "This machine has already joined as " + other.name() + ".",
                        "Keep that name, or free the key with scontrol delete NodeName=" + other.name() + ".");
            }
        }
    }

    private static void checkName(String name) {
        if (NAME.matcher(name).matches()) return;
        throw new Refused(
                Code.INVALID_NODE_NAME,
                Excerpt.of(name) + " cannot be a node's name.",
                "Use up to 64 letters, digits, dots, hyphens and underscores, other than ALL and DEFAULT.");
    }

    private static void checkRoom(Turn turn, int more) {
        if (turn.cluster().nodes().size() + more <= SlurmConf.MAX_NODES) return;
        throw new Refused(
                Code.OVER_LIMIT,
                "The cluster would be over the limit of " + SlurmConf.MAX_NODES + " nodes.",
                "Remove some with scontrol delete NodeName=.");
    }
}
