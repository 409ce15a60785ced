package sluice.core.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.model.resource.NodeShare;

/**
 * Places a job beneath the lowest switch that can hold it. Among those it takes the one that needs the fewest leaves, and
 * then the one with the least to spare, which leaves the large gaps to large jobs.
 */
final class SwitchChoice {
    private static final Comparator<Leaf> LARGEST_FIRST =
            Comparator.<Leaf>comparingLong(leaf -> leaf.tally().size()).reversed();

    private final NodeTable table;
    private final SwitchTree tree;
    private final Gathering gathering;
    private final int mostLeaves;
    private final @Nullable Leaf[] leaves;

    private record Leaf(List<Offer> offers, Tally tally) {}

    /** Beneath one switch: all its leaves that offer anything, and the fewest of them that seem to be enough. */
    private record Subtree(List<Leaf> all, List<Leaf> chosen, long size) {}

    SwitchChoice(NodeTable table, SwitchTree tree, Gathering gathering, List<Offer> offers, int mostLeaves) {
        this.table = table;
        this.tree = tree;
        this.gathering = gathering;
        this.mostLeaves = mostLeaves;
        leaves = new Leaf[tree.leaves()];
        for (Offer offer : offers) {
            int number = tree.leafOf(offer.position());
            Leaf leaf = leaves[number];
            if (leaf == null) leaves[number] = leaf = new Leaf(new ArrayList<>(), gathering.tally());
            leaf.offers().add(offer);
            leaf.tally().count(offer, 1);
        }
    }

    /** Null if no switch can hold it on few enough leaves. */
    @Nullable
    List<NodeShare> shares() {
        int wanted = wantedNodes();
        for (List<int[]> level : tree.levels()) {
            var subtrees = new ArrayList<Subtree>();
            for (int[] beneath : level) {
                Subtree subtree = subtree(beneath, wanted);
                if (subtree != null && subtree.chosen().size() <= mostLeaves) subtrees.add(subtree);
            }
            subtrees.sort(Comparator.<Subtree>comparingInt(each -> each.chosen().size())
                    .thenComparingLong(Subtree::size));
            for (Subtree subtree : subtrees) {
                List<NodeShare> shares = on(subtree.chosen());
                if (shares == null && subtree.all().size() > subtree.chosen().size()) shares = on(subtree.all());
                if (shares != null) return shares;
            }
        }
        return null;
    }

    /** A job that takes a range of nodes wants as many as any switch has on the leaves that it may span. */
    private int wantedNodes() {
        Demand demand = gathering.demand();
        if (!demand.greedy()) return demand.minNodes();
        int most = demand.minNodes();
        for (List<int[]> level : tree.levels()) {
            for (int[] beneath : level) {
                Subtree subtree = subtree(beneath, demand.minNodes());
                if (subtree == null || subtree.chosen().size() > mostLeaves) continue;
                Tally tally = gathering.tally();
                subtree.all().stream().limit(mostLeaves).forEach(leaf -> tally.count(leaf.tally(), 1));
                if (tally.isEnough()) most = Math.max(most, tally.nodes());
            }
        }
        return Math.min(most, demand.maxNodes());
    }

    /** The leaves of the required nodes, then the largest, until the smallest one that completes the job. */
    private @Nullable Subtree subtree(int[] beneath, int wanted) {
        Tally whole = gathering.tally();
        for (int number : beneath) {
            Leaf leaf = leaves[number];
            if (leaf != null) whole.count(leaf.tally(), 1);
        }
        if (!isEnough(whole, wanted)) return null;
        List<Leaf> all = Arrays.stream(beneath)
                .mapToObj(number -> leaves[number])
                .filter(Objects::nonNull)
                .sorted(Comparator.<Leaf, Boolean>comparing(
                                leaf -> !leaf.tally().hasRequired())
                        .thenComparing(LARGEST_FIRST))
                .toList();
        Tally tally = gathering.tally();
        int count = 0;
        while (!isEnough(tally, wanted)) tally.count(all.get(count++).tally(), 1);
        var chosen = new ArrayList<>(all.subList(0, count));
        tally.count(chosen.getLast().tally(), -1);
        for (Leaf smaller : all.subList(count, all.size())) {
            tally.count(smaller.tally(), 1);
            if (isEnough(tally, wanted)
                    && smaller.tally().size() < chosen.getLast().tally().size()) chosen.set(count - 1, smaller);
            tally.count(smaller.tally(), -1);
        }
        return new Subtree(all, chosen, whole.size());
    }

    private @Nullable List<NodeShare> on(List<Leaf> chosen) {
        var offers = new ArrayList<Offer>();
        chosen.forEach(leaf -> offers.addAll(leaf.offers()));
        List<NodeShare> shares =
                gathering.demand().asked().contiguous() ? gathering.inOneStretch(offers) : gathering.among(offers);
        return shares == null || (chosen.size() > mostLeaves && span(shares) > mostLeaves) ? null : shares;
    }

    private long span(List<NodeShare> shares) {
        return shares.stream()
                .mapToInt(share -> tree.leafOf(table.position(share.node())))
                .distinct()
                .count();
    }

    private static boolean isEnough(Tally tally, int wanted) {
        return tally.nodes() >= wanted && tally.isEnough();
    }
}
