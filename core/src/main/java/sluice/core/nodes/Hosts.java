package sluice.core.nodes;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.core.state.Turn;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.NodeConfig;
import sluice.model.event.Event;
import sluice.model.node.ExtraNode;
import sluice.model.node.Hosting;

/** Shares out the nodes that controllers' own machines run. A node keeps its home for as long as it has a job. */
public final class Hosts {
    /** For a home that was given a node to register it. */
    private static final Duration FIRST_REPORT = Duration.ofSeconds(30);

    private Hosts() {}

    /** Answers with the hostings of the nodes that were asked for, whoever has them, and of all others of this home's. */
    public static Reply.Hosted offer(Turn turn, Command.Host offer) {
        var wanted = new LinkedHashSet<>(offer.nodes());
        wanted.removeIf(
                name -> turn.cluster().node(name) == null || turn.cluster().member(name) != null);
        NodeConfig machine = offer.machine();
        if (wanted.isEmpty()
                && machine != null
                && turn.config().detected()
                && isUnused(turn.cluster(), machine.name())) {
            Membership.add(turn, List.of(machine), ExtraNode.Source.CREATED);
            wanted.add(machine.name());
        }
        for (Hosting hosting : turn.cluster().registry().all(Hosting.class)) {
            if (hosting.home().equals(offer.home()) && !wanted.contains(hosting.node())) release(turn, hosting);
        }
        for (String name : wanted) {
            Hosting old = turn.cluster().registry().get(Hosting.class, name);
            boolean own = old != null && old.home().equals(offer.home());
            if (old == null || (own ? !old.folder().equals(offer.folder()) : isDeserted(turn, old)))
                turn.emit(new Event.EntrySaved(new Hosting(name, offer.home(), offer.folder(), turn.now())));
        }
        return new Reply.Hosted(turn.cluster().registry().all(Hosting.class).stream()
                .filter(hosting -> hosting.home().equals(offer.home()) || wanted.contains(hosting.node()))
                .toList());
    }

    private static boolean isUnused(Snapshot cluster, String name) {
        return cluster.node(name) == null && cluster.member(name) == null;
    }

    private static void release(Turn turn, Hosting hosting) {
        Node node = turn.cluster().node(hosting.node());
        boolean joined = turn.cluster().member(hosting.node()) != null;
        if (!joined && node != null && !node.tenants().isEmpty()) return;
        turn.emit(new Event.EntryDeleted(hosting));
        if (!joined) Unreachable.disconnected(turn, hosting.node());
    }

    private static boolean isDeserted(Turn turn, Hosting hosting) {
        Node node = Objects.requireNonNull(turn.cluster().node(hosting.node()));
        if (!node.tenants().isEmpty()) return false;
        return node.status().bootId() == null
                ? hosting.since().plus(FIRST_REPORT).isBefore(turn.now())
                : node.isSilent();
    }
}
