package sluice.core.nodes;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.core.lifecycle.Draining;
import sluice.core.state.Node;
import sluice.core.state.Registry;
import sluice.core.state.Turn;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.event.Event;
import sluice.model.fabric.DeadLink;
import sluice.model.fabric.FabricView;
import sluice.model.fabric.HostKeys;
import sluice.model.fabric.Link;
import sluice.model.node.NodeStatus;
import sluice.model.node.PowerState;

/**
 * Takes the fabric's view, and keeps a node drained while its link is dead. That is the weakest of outages: it never replaces
 * another, and comes back when the other ends. A node that power saving has turned off has no link, and is not drained for it.
 */
public final class Cabling {
    private Cabling() {}

    /** The caller is an administrator. */
    public static Reply.Done feed(Turn turn, Command.FeedFabric command) {
        FabricView old = turn.cluster().registry().get(FabricView.class, FabricView.KEY);
        FabricView view = command.view();
        if (view != null && !view.equals(old)) turn.emit(new Event.EntrySaved(view));
        if (view == null && old != null) turn.emit(new Event.EntryDeleted(old));
        FabricView now = Objects.requireNonNullElse(view, FabricView.EMPTY);
        if (!now.tree().equals(Objects.requireNonNullElse(old, FabricView.EMPTY).tree())) Reconfiguring.recompose(turn);
        note(turn, reasons(now, command.everyLinkCounts()));
        turn.cluster().nodes().forEach(node -> judge(turn, node));
        return new Reply.Done();
    }

    /** Looks again at each node that this turn has changed. */
    public static void settle(Turn turn) {
        if (!turn.cluster().registry().hasAny(DeadLink.class)) return;
        for (int i = 0, count = turn.eventCount(); i < count; i++) {
            if (!(turn.event(i) instanceof Event.NodeChanged(NodeStatus status))) continue;
            Node node = turn.cluster().node(status.name());
            if (node != null) judge(turn, node);
        }
    }

    /** To resume a node that was drained for its link keeps it in service, until the fabric has other news of it. */
    public static void waive(Turn turn, Node node) {
        DeadLink dead = deadLink(turn, node);
        if (dead != null && node.status().lacksOnlyLink())
            turn.emit(new Event.EntrySaved(new DeadLink(dead.host(), dead.reason(), dead.since(), true)));
    }

    /** By the key of each host that is lost. */
    private static Map<String, String> reasons(FabricView view, boolean everyLinkCounts) {
        var reasons = new TreeMap<String, String>();
        view.links().stream()
                .filter(link -> link.kind() == Link.Kind.HOST)
                .collect(Collectors.groupingBy(link -> HostKeys.of(link.far().name())))
                .forEach((host, links) -> {
                    List<String> dead = links.stream()
                            .filter(link -> !link.state().isAlive())
                            .map(Cabling::place)
                            .toList();
                    if (dead.size() >= (everyLinkCounts ? 1 : links.size()))
                        reasons.put(host, Draining.oneLine("InfiniBand link down: " + String.join(", ", dead)));
                });
        return reasons;
    }

    private static String place(Link link) {
        return link.state() == Link.State.CUT_OFF
                ? link.near().name() + " is cut off"
                : link.near().toString();
    }

    private static void note(Turn turn, Map<String, String> reasons) {
        Registry before = turn.cluster().registry();
        for (DeadLink dead : before.all(DeadLink.class)) {
            if (!reasons.containsKey(dead.host())) turn.emit(new Event.EntryDeleted(dead));
        }
        reasons.forEach((host, reason) -> {
            DeadLink old = before.get(DeadLink.class, host);
            if (old == null || !old.reason().equals(reason))
                turn.emit(new Event.EntrySaved(new DeadLink(host, reason, turn.now(), false)));
        });
    }

    private static void judge(Turn turn, Node node) {
        NodeStatus status = node.status();
        if (status.outage() != null && !status.lacksOnlyLink()) return;
        DeadLink dead = deadLink(turn, node);
        boolean out = dead != null && !dead.waived() && status.power().stage() == PowerState.Stage.ON;
        NodeStatus judged = status.withOutage(
                dead != null && out ? NodeStatus.Outage.of(NodeStatus.Cause.LINK, dead.reason(), dead.since()) : null);
        if (!judged.equals(status)) turn.emit(new Event.NodeChanged(judged));
    }

    private static @Nullable DeadLink deadLink(Turn turn, Node node) {
        return HostKeys.find(node.config(), host -> turn.cluster().registry().get(DeadLink.class, host));
    }
}
