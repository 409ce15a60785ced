package sluice.fabric.watch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.fabric.chart.Wiring;
import sluice.fabric.names.Names;
import sluice.model.fabric.FabricView;
import sluice.model.fabric.Link;

/** Keeps the view of a fabric up to date. A link dies or returns only when two sweeps in a row say so. One thread owns it. */
public final class Tracker {
    private FabricView view;

    /** The far ends of the links that the last sweep alone found changed. */
    private Set<Socket> doubted = Set.of();

    private @Nullable String lastTrouble;

    public Tracker(FabricView known) {
        view = known;
    }

    public FabricView view() {
        return view;
    }

    /** Whether the next sweep may confirm a change. */
    public boolean isInDoubt() {
        return !doubted.isEmpty();
    }

    public void see(Sight sight, Names names) {
        var before = new HashMap<Socket, Link>();
        view.links().forEach(link -> before.put(Socket.of(link.far()), link));
        Wiring seen = Wiring.of(sight.fabric(), names);
        seen = new Wiring(
                seen.labels(),
                seen.links().stream()
                        .map(link -> withKnownHost(link, before.get(Socket.of(link.far()))))
                        .toList());
        var absence = new Absence(view.links(), sight, seen);
        List<Link> links = confirmed(
                Stream.concat(seen.links().stream(), absence.links().stream()).toList(), before);
        String trouble = Objects.equals(absence.trouble(), lastTrouble) ? lastTrouble : null;
        lastTrouble = absence.trouble();
        view = new Wiring(labels(sight, seen, links), links).chart().withTrouble(trouble);
    }

    /** A sweep that failed says nothing about any link. */
    public void fail(String why) {
        doubted = Set.of();
        view = view.withTrouble(why);
    }

    /** An adapter has its maker's description while its host boots, and none if that answer was lost. */
    private static Link withKnownHost(Link link, @Nullable Link old) {
        if (link.kind() != Link.Kind.UNNAMED || old == null || old.kind() == Link.Kind.SWITCH) return link;
        if (old.kind() != Link.Kind.HOST && !link.far().name().isEmpty()) return link;
        return new Link(link.near(), old.far(), old.kind(), link.state(), link.rate());
    }

    private List<Link> confirmed(List<Link> links, Map<Socket, Link> before) {
        var confirmed = new ArrayList<Link>();
        var doubts = new HashSet<Socket>();
        for (Link link : links) {
            Socket far = Socket.of(link.far());
            Link old = before.get(far);
            if (old == null || old.state().isAlive() == link.state().isAlive() || doubted.contains(far)) {
                confirmed.add(link);
            } else {
                doubts.add(far);
                confirmed.add(link.in(old.state()));
            }
        }
        doubted = doubts;
        return confirmed;
    }

    /** A switch that is out of sight is remembered for as long as one of its links is. */
    private Map<String, String> labels(Sight sight, Wiring seen, List<Link> links) {
        var linked = new HashSet<String>();
        links.forEach(
                link -> linked.addAll(List.of(link.near().guid(), link.far().guid())));
        var labels = new HashMap<>(seen.labels());
        for (FabricView.Switch old : view.switches()) {
            if (linked.contains(old.guid()) && !sight.describes(old.guid())) labels.put(old.guid(), old.name());
        }
        return labels;
    }
}
