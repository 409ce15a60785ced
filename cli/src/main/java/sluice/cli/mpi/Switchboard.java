package sluice.cli.mpi;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sluice.api.mpi.Fence;
import sluice.api.mpi.FromNode;
import sluice.api.mpi.ToNode;
import sluice.cli.relay.Lane;
import sluice.model.text.Bytes;

/**
 * The coordinator's decisions, without threads or channels: it gathers fences, routes questions, and finds out when a step
 * cannot go on. It reads no contribution, so it serves any protocol. Not safe across threads.
 */
final class Switchboard {
    record Delivery(Lane to, ToNode message) {}

    private final List<Node> nodes;
    private final Node[] nodeOfRank;
    private final boolean survivesCrashes;
    private final Map<Fence, Gathering> fences = new HashMap<>();
    private @Nullable Verdict verdict;

    private static final class Node {
        final Lane lane;
        final List<FromNode.RankEnded> ended = new ArrayList<>();
        final List<ToNode.Question> unanswered = new ArrayList<>();
        boolean over;

        Node(Lane lane) {
            this.lane = lane;
        }
    }

    private static final class Gathering {
        final Set<Node> missing = new LinkedHashSet<>();
        final Set<Node> waiting = new LinkedHashSet<>();
        final SortedMap<Integer, Bytes> contributions = new TreeMap<>();
        long bytes;
    }

    /** With {@code survivesCrashes}, a rank that fails ends the step only if a fence needs it. */
    Switchboard(List<Lane> lanes, boolean survivesCrashes) {
        this.survivesCrashes = survivesCrashes;
        nodes = lanes.stream().map(Node::new).toList();
        nodeOfRank = new Node[Lane.tasks(lanes)];
        for (Node node : nodes) node.lane.ranks().forEach(rank -> nodeOfRank[node.lane.firstRank() + rank] = node);
    }

    /** The first of the weightiest kind so far. */
    @Nullable
    Verdict verdict() {
        return verdict;
    }

    List<Delivery> hear(Lane from, FromNode message) {
        Node node = nodes.get(from.index());
        return switch (message) {
            case FromNode.Waiting(Fence fence) -> waiting(node, fence);
            case FromNode.Contribution(Fence fence, Bytes data) -> contribution(node, fence, data);
            case ToNode.Question question -> question(question);
            case ToNode.Answer answer -> answer(node, answer);
            case FromNode.RankEnded end -> rankEnded(node, end);
            case FromNode.Aborted abort -> conclude(Verdict.aborted(abort, from.node()));
            case FromNode.Failed(String why) -> conclude(Verdict.failed(why));
            case FromNode.End _ -> over(node);
        };
    }

    private List<Delivery> waiting(Node node, Fence fence) {
        Gathering gathering = gathering(fence);
        gathering.waiting.add(node);
        if (gathering.waiting.size() == 1) gathering.missing.forEach(missing -> checkCanCome(missing, fence));
        return List.of();
    }

    private List<Delivery> contribution(Node node, Fence fence, Bytes data) {
        Gathering gathering = gathering(fence);
        if (!gathering.missing.remove(node)) return List.of();
        gathering.bytes += data.length();
        if (gathering.bytes > Fence.MAX_BYTES) {
            return conclude(Verdict.failed("The data of one fence is over the limit of " + Fence.MAX_BYTES + " bytes"));
        }
        gathering.contributions.put(node.lane.index(), data);
        if (!gathering.missing.isEmpty()) return List.of();
        fences.remove(fence);
        var result = new ToNode.Gathered(fence, List.copyOf(gathering.contributions.values()));
        return gathering.waiting.stream()
                .map(waiter -> new Delivery(waiter.lane, result))
                .toList();
    }

    private Gathering gathering(Fence fence) {
        return fences.computeIfAbsent(fence, _ -> {
            var gathering = new Gathering();
            fence.ranks().stream().forEach(rank -> gathering.missing.add(nodeOfRank[rank]));
            return gathering;
        });
    }

    private List<Delivery> question(ToNode.Question question) {
        Node asked = nodeOfRank[question.asked()];
        if (asked.over) return List.of(toAsker(question.answer(null)));
        asked.unanswered.add(question);
        return List.of(new Delivery(asked.lane, question));
    }

    private List<Delivery> answer(Node node, ToNode.Answer answer) {
        node.unanswered.removeIf(question -> question.answer(answer.content()).equals(answer));
        return List.of(toAsker(answer));
    }

    private Delivery toAsker(ToNode.Answer answer) {
        return new Delivery(nodeOfRank[answer.asker()].lane, answer);
    }

    /** The peers of a rank that crashes would wait for it for ever inside their library, where no launcher sees it. */
    private List<Delivery> rankEnded(Node node, FromNode.RankEnded end) {
        node.ended.add(end);
        checkFencesOf(node);
        boolean crashed =
                end.standing() == FromNode.Standing.JOINED && !end.exit().succeeded();
        return crashed && !survivesCrashes ? conclude(Verdict.lost(end, node.lane.node(), false)) : List.of();
    }

    private List<Delivery> over(Node node) {
        node.over = true;
        checkFencesOf(node);
        return node.unanswered.stream()
                .map(question -> toAsker(question.answer(null)))
                .toList();
    }

    /** A fence that nobody waits in is one that was passed before a restart. */
    private void checkFencesOf(Node node) {
        fences.forEach((fence, gathering) -> {
            if (!gathering.waiting.isEmpty() && gathering.missing.contains(node)) checkCanCome(node, fence);
        });
    }

    private void checkCanCome(Node node, Fence fence) {
        if (verdict != null) return;
        Optional<FromNode.RankEnded> gone = node.ended.stream()
                .filter(end -> fence.ranks().contains(end.rank()))
                .findFirst();
        if (gone.isPresent()) verdict = Verdict.lost(gone.get(), node.lane.node(), true);
        else if (node.over) verdict = Verdict.lost(node.lane.shownRanks().intersect(fence.ranks()), node.lane.node());
    }

    private List<Delivery> conclude(Verdict reached) {
        if (verdict == null || reached.kind().compareTo(verdict.kind()) > 0) verdict = reached;
        return List.of();
    }
}
