package sluice.fabric.watch;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.fabric.chart.Wiring;
import sluice.model.fabric.Link;

/**
 * Judges the known links that one sweep did not find. One is down if a port at its end says so, or has another cable. It is cut off if
 * every way to its switch is down, unless most of the fabric is: then the fault is on our side. Any other stays as it was.
 */
final class Absence {
    private static final String SILENT = "A part of the fabric does not answer, and is shown as it last was.";
    private static final String ISOLATED =
            "The controller's machine is cut off from most of the fabric, which is shown as it last was.";

    private final Sight sight;
    private final Wiring seen;
    private final Set<Socket> occupied = new HashSet<>();
    private final List<Link> judged = new ArrayList<>();
    private @Nullable String trouble;

    Absence(List<Link> known, Sight sight, Wiring seen) {
        this.sight = sight;
        this.seen = seen;
        var present = new HashSet<String>();
        for (Link link : seen.links()) {
            occupied.addAll(List.of(Socket.of(link.near()), Socket.of(link.far())));
            if (link.kind() == Link.Kind.HOST) present.add(link.far().name());
        }
        // A host whose place another has taken is still missed, unless it is back with a new adapter.
        judge(known.stream()
                .filter(link -> !occupied.contains(Socket.of(link.far())))
                .filter(link -> !occupied.contains(Socket.of(link.near()))
                        || (link.kind() == Link.Kind.HOST
                                && !present.contains(link.far().name())))
                .toList());
    }

    /** Without those that have been plugged in elsewhere, or replaced. */
    List<Link> links() {
        return judged;
    }

    @Nullable
    String trouble() {
        return trouble;
    }

    private void judge(List<Link> missing) {
        Set<String> inReach = possiblyInReach(missing);
        List<Link> ofHosts = Stream.concat(seen.links().stream(), missing.stream())
                .filter(link -> link.kind() != Link.Kind.SWITCH && link.state().isAlive())
                .toList();
        long lost = ofHosts.stream()
                .filter(link -> !inReach.contains(link.near().guid()))
                .count();
        boolean isolated = 2 * lost > ofHosts.size();
        for (Link link : missing) {
            if (isDown(link)) judged.add(link.in(Link.State.DOWN));
            else if (!link.state().isAlive()) judged.add(link);
            else if (!isolated && !inReach.contains(link.near().guid())) judged.add(link.in(Link.State.CUT_OFF));
            else {
                judged.add(link);
                trouble = isolated ? ISOLATED : SILENT;
            }
        }
    }

    private boolean isDown(Link link) {
        return sight.showsDown(link) || occupied.contains(Socket.of(link.near()));
    }

    /** The switches that were seen, and those to which a cable leads that is not known to be down. */
    private Set<String> possiblyInReach(List<Link> missing) {
        var neighbours = new HashMap<String, List<String>>();
        for (Link link : missing) {
            if (link.kind() != Link.Kind.SWITCH || isDown(link)) continue;
            neighbours
                    .computeIfAbsent(link.near().guid(), _ -> new ArrayList<>())
                    .add(link.far().guid());
            neighbours
                    .computeIfAbsent(link.far().guid(), _ -> new ArrayList<>())
                    .add(link.near().guid());
        }
        var inReach = new HashSet<>(seen.labels().keySet());
        for (var next = new ArrayDeque<>(inReach); !next.isEmpty(); ) {
            for (String guid : neighbours.getOrDefault(next.remove(), List.of())) if (inReach.add(guid)) next.add(guid);
        }
        return inReach;
    }
}
