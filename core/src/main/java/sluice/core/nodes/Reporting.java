package sluice.core.nodes;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Draining;
import sluice.core.lifecycle.Reconciling;
import sluice.core.lifecycle.StepEnding;
import sluice.core.state.Node;
import sluice.core.state.Turn;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Liveness;
import sluice.model.config.NodeConfig;
import sluice.model.event.Event;
import sluice.model.node.Contact;
import sluice.model.node.ExtraNode;
import sluice.model.node.Hardware;
import sluice.model.node.Member;
import sluice.model.node.NodeReport;
import sluice.model.node.NodeStatus;
import sluice.model.node.PowerState;
import sluice.model.step.Step;
import sluice.model.step.StepKey;

/** Takes what nodes say. A node speaks only of itself and of its own steps, and one that is revoked is not heard. */
public final class Reporting {
    /** Each costs the writer an order. */
    static final int MAX_LISTED_STEPS = 100_000;

    /** Of what a node says of a step, which is stored for good. It has room for two paths. */
    static final int MAX_TEXT_LENGTH = 10_000;

    private static final int MAX_BOOT_ID_LENGTH = 255;

    private Reporting() {}

    public static void hear(Turn turn, NodeReport report) {
        Member member = turn.cluster().member(report.node());
        if (member != null && (member.revoked() || member.role() != Member.Role.COMPUTE)) return;
        switch (report) {
            case NodeReport.Inventory inventory -> register(turn, inventory);
            case NodeReport.StepEnded ended -> stepEnded(turn, ended);
            case NodeReport.Unhealthy(String node, String reason) -> Draining.drain(turn, node, reason);
        }
    }

    /** The status, drained if the node has less than its configuration claims, and no longer drained for that if not. */
    static NodeStatus judgeHardware(Turn turn, NodeConfig claimed, NodeStatus status) {
        NodeStatus.Outage outage = status.outage();
        if (outage != null && outage.cause() != NodeStatus.Cause.HARDWARE && !status.lacksOnlyLink()) return status;
        String shortfall = shortfall(turn.config(), claimed, status);
        if (shortfall == null) return status.lacksOnlyLink() ? status : status.withOutage(null);
        if (outage != null && outage.reason().equals(shortfall)) return status;
        return status.withOutage(NodeStatus.Outage.of(NodeStatus.Cause.HARDWARE, shortfall, turn.now()));
    }

    /** Null if the node has what it is configured with, or nearly, or if slurm.conf says not to look. */
    public static @Nullable String shortfall(ClusterConfig config, NodeConfig claimed, NodeStatus status) {
        String parameters = config.settings().getOrDefault("SlurmdParameters", "");
        if (status.hardware() == null || parameters.toLowerCase(Locale.ROOT).contains("config_overrides")) return null;
        return Hardware.shortfall(claimed, status.hardware());
    }

    private static void register(Turn turn, NodeReport.Inventory inventory) {
        String name = inventory.node();
        NodeConfig hardware = inventory.hardware() == null ? null : Hardware.detectable(name, inventory.hardware());
        if (hardware != null && !Hardware.isPlausible(hardware)) {
            Draining.drain(turn, name, "Its agent reported impossible hardware");
            return;
        }
        if (inventory.live().size() + inventory.ended().size() > MAX_LISTED_STEPS
                || inventory.bootId().length() > MAX_BOOT_ID_LENGTH) {
            Draining.drain(turn, name, "Its agent sent an impossible inventory");
            return;
        }
        ExtraNode extra = turn.cluster().registry().get(ExtraNode.class, name);
        if (hardware != null
                && extra != null
                && extra.source() == ExtraNode.Source.JOINED
                && !hardware.equals(extra.config())) Membership.add(turn, List.of(hardware), ExtraNode.Source.JOINED);
        Node node = turn.cluster().node(name);
        if (node == null) return;

        List<NodeReport.StepEnded> ended = inventory.ended().stream()
                .filter(end -> end.node().equals(name))
                .map(end -> onOurClock(turn, shortened(end)))
                .toList();
        NodeStatus before = node.status();
        boolean rebooted = before.bootId() != null && !inventory.bootId().equals(before.bootId());
        turn.emit(new Event.ContactChanged(name, Contact.of(Contact.Reach.RESPONDING)));
        // First, since an Epilog that the inventory leads to is for this boot.
        if (!inventory.bootId().equals(before.bootId()))
            turn.emit(new Event.NodeChanged(before.withBootId(inventory.bootId())));
        var mayRun =
                new LinkedHashSet<StepKey>(rebooted ? Set.of() : node.contact().stale());
        ended.forEach(end -> mayRun.remove(end.key()));
        mayRun.addAll(inventory.live());
        Set<StepKey> stale = Reconciling.inventory(turn, name, rebooted, mayRun, ended);

        // Read again, since a failed Epilog among its reports has drained it.
        NodeStatus status =
                Objects.requireNonNull(turn.cluster().node(name)).status().withHardware(hardware);
        if (returnsToService(turn, node, rebooted)) status = status.withOutage(null);
        String drainReason = node.config().drainReason();
        boolean futureHasCome = hardware != null && node.config().presence() == NodeConfig.Presence.FUTURE;
        if (before.bootId() == null
                && drainReason != null
                && (status.outage() == null || status.lacksOnlyLink())
                && !futureHasCome)
            status = status.withOutage(NodeStatus.Outage.of(NodeStatus.Cause.ADMINISTRATOR, drainReason, turn.now()));
        status = judgeHardware(turn, node.config(), Draining.forSpool(turn, status, inventory.trouble()));
        if (showsItIsOn(turn, node, rebooted))
            status = status.withPower(PowerState.ON.withRequest(
                    before.power().isAskedDown() ? before.power().request() : PowerState.Request.NONE));
        if (!status.equals(before)) turn.emit(new Event.NodeChanged(status));
        if (!stale.isEmpty()) turn.emit(new Event.ContactChanged(name, new Contact(Contact.Reach.RESPONDING, stale)));
    }

    /** The agent of this machine registers its nodes whether or not they count as on. A member may be turned on by hand. */
    private static boolean showsItIsOn(Turn turn, Node node, boolean rebooted) {
        if (turn.cluster().member(node.name()) == null) return false;
        return switch (node.status().power().stage()) {
            case POWERING_UP -> true;
            case OFF -> rebooted || node.status().bootId() == null;
            case ON, POWERING_DOWN -> false;
        };
    }

    private static boolean returnsToService(Turn turn, Node node, boolean rebooted) {
        NodeStatus.Outage outage = node.status().outage();
        if (outage == null || !outage.down()) return false;
        Liveness.Return policy = turn.config().liveness().returnToService();
        // A mere restart of the controller must not undo what an administrator did.
        boolean wasAway = rebooted || node.isSilent();
        return switch (outage.cause()) {
            case SILENCE -> policy != Liveness.Return.NEVER;
            case FAILED_RESUME -> policy == Liveness.Return.ALWAYS;
            case ADMINISTRATOR, HARDWARE, HEALTH -> policy == Liveness.Return.ALWAYS && wasAway;
            case REVOCATION, SPOOL, LINK -> false;
        };
    }

    private static void stepEnded(Turn turn, NodeReport.StepEnded report) {
        StepEnding.record(turn, onOurClock(turn, shortened(report)));
        Node node = turn.cluster().node(report.node());
        if (node == null || !node.contact().stale().contains(report.key())) return;
        var stale = new LinkedHashSet<>(node.contact().stale());
        stale.remove(report.key());
        turn.emit(new Event.ContactChanged(node.name(), node.contact().withStale(stale)));
    }

    private static NodeReport.StepEnded shortened(NodeReport.StepEnded end) {
        return new NodeReport.StepEnded(
                end.node(),
                end.key(),
                end.at(),
                end.exit(),
                end.usage(),
                end.stoppedFor(),
                shortened(end.failure()),
                shortened(end.remark()),
                end.leftProcesses());
    }

    private static @Nullable String shortened(@Nullable String text) {
        return text == null || text.length() <= MAX_TEXT_LENGTH ? text : text.substring(0, MAX_TEXT_LENGTH);
    }

    /** Another machine's clock may be off, but its step ended after it was started and before we heard of it. */
    private static NodeReport.StepEnded onOurClock(Turn turn, NodeReport.StepEnded end) {
        Step step = turn.cluster().step(end.key());
        if (step == null || !turn.cluster().isRemote(end.node())) return end;
        if (end.at().isAfter(turn.now())) return end.dated(turn.now());
        return end.at().isBefore(step.started()) ? end.dated(step.started()) : end;
    }
}
