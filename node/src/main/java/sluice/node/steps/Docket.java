package sluice.node.steps;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.api.Nodes;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.node.NodeReport.StepEnded;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.node.spool.Claim;
import sluice.node.spool.StepPlace;

/**
 * The steps that an agent knows, from their launch or adoption until they are forgotten, and what each order means for
 * them. It holds nothing that the spool does not have, or that the controller would not order again. Safe across threads.
 */
public final class Docket<S extends Docket.Step> {
    // By node, and each node's in the order in which they became known.
    private final Map<String, Map<StepKey, S>> steps = new LinkedHashMap<>();

    /** One step on one node. None of these may wait for its supervisor. */
    public interface Step {
        /** Sets it on its {@link Course}, at the end of which it reports. */
        void start();

        @Nullable
        StepEnded ended();

        void stop(StopCause cause);

        void pace(boolean suspended, @Nullable Instant deadline);

        void signal(int signal, boolean descendants);

        void note(String text);
    }

    /** Makes steps, and clears them away. */
    public interface Site<S> {
        S toLaunch(StepPlace place, NodeOrder.Launch launch, Nodes.Blobs blobs);

        /** One that has its supervisor, or is never to have one. */
        S toFollow(StepPlace place, Claim.Terms terms);

        S over(StepPlace place, StepEnded end);

        /** Removes its claim, now or later, and only then calls {@link Docket#drop}: no order can come between the two. */
        void forget(StepPlace place, StepEnded end);
    }

    /** Takes over what an earlier agent left. Returns the live steps, to be started once the inventories have been made. */
    public synchronized List<S> adopt(Map<StepPlace, Claim> claims, Site<S> site, Instant now) {
        var live = new ArrayList<S>();
        claims.forEach((place, claim) -> {
            switch (claim) {
                case Claim.Held(Claim.Terms terms) -> live.add(put(place, site.toFollow(place, terms)));
                case Claim.Ended(StepEnded report) -> put(place, site.over(place, report));
                case Claim.Lost _ ->
                    put(place, site.over(place, StepEnded.without(place.node(), place.key(), now, StopCause.LOST)));
                case Claim.Absent _ -> {}
            }
        });
        return live;
    }

    /** Returns the step's end if that is to be reported again. Orders are given one at a time. */
    public Optional<StepEnded> carryOut(NodeOrder order, Nodes.Blobs blobs, Site<S> site) {
        var place = new StepPlace(order.node(), order.key());
        S step = find(place);
        if (step == null) {
            begin(place, order, blobs, site);
            return Optional.empty();
        }
        StepEnded end = step.ended();
        if (end != null) {
            if (order instanceof NodeOrder.Forget) site.forget(place, end);
            boolean awaited = order instanceof NodeOrder.Launch || order instanceof NodeOrder.Stop;
            return awaited ? Optional.of(end) : Optional.empty();
        }
        switch (order) {
            case NodeOrder.Stop stop -> step.stop(stop.cause());
            case NodeOrder.Signal signal -> step.signal(signal.signal(), signal.descendants());
            case NodeOrder.Pace pace -> step.pace(pace.suspended(), pace.deadline());
            case NodeOrder.Note note -> step.note(note.text());
            case NodeOrder.Launch _, NodeOrder.Forget _ -> {} // Its end will be reported, and forgotten then.
        }
        return Optional.empty();
    }

    public synchronized NodeReport.Inventory inventory(String node, String bootId) {
        List<StepKey> live = new ArrayList<>();
        List<StepEnded> ended = new ArrayList<>();
        on(node).forEach((key, step) -> {
            StepEnded end = step.ended();
            if (end == null) live.add(key);
            else ended.add(end);
        });
        return new NodeReport.Inventory(node, bootId, live, ended);
    }

    public synchronized @Nullable S find(StepPlace place) {
        return on(place.node()).get(place.key());
    }

    public synchronized List<S> all() {
        return steps.values().stream()
                .map(Map::values)
                .flatMap(Collection::stream)
                .toList();
    }

    public synchronized boolean isBusy(String node) {
        return on(node).values().stream().anyMatch(step -> step.ended() == null);
    }

    /** Returns whether it was still known. After a repeated order to forget, a stop may have put another in its place. */
    @SuppressWarnings("ReferenceEquality") // That one's end may be alike.
    public synchronized boolean drop(StepPlace place, StepEnded end) {
        S step = find(place);
        return step != null && step.ended() == end && on(place.node()).remove(place.key()) != null;
    }

    /** Of the orders for a step that is not known here, only these two mean anything. */
    private void begin(StepPlace place, NodeOrder order, Nodes.Blobs blobs, Site<S> site) {
        if (order instanceof NodeOrder.Launch launch) {
            put(place, site.toLaunch(place, launch, blobs)).start();
        } else if (order instanceof NodeOrder.Stop stop) {
            S step = site.toFollow(place, Claim.Terms.NONE);
            step.stop(stop.cause());
            put(place, step).start();
        }
    }

    private synchronized S put(StepPlace place, S step) {
        steps.computeIfAbsent(place.node(), _ -> new LinkedHashMap<>()).put(place.key(), step);
        return step;
    }

    private Map<StepKey, S> on(String node) {
        return steps.getOrDefault(node, Map.of());
    }
}
