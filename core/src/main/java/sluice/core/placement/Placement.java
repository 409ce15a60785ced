package sluice.core.placement;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.config.Partition;
import sluice.model.feature.Constraint;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;

/**
 * Chooses a job's nodes. Admission, scheduling and forecasts all ask this one function, each with its own idea of how
 * much room a node has. It takes nodes by weight and then in order, and as few as it can.
 */
public final class Placement {
    private static final Comparator<Offer> IN_ORDER =
            Comparator.comparingInt(offer -> offer.node().index());

    private final Demand demand;
    private final List<Offer> offers;

    private Placement(Demand demand, List<Offer> offers) {
        this.demand = demand;
        this.offers = offers;
    }

    /** Null if it does not fit. {@code rooms} gives null for a node that is not to be had. */
    public static @Nullable Allocation find(
            Resources asked, Partition partition, Snapshot cluster, Function<Node, @Nullable Room> rooms) {
        Demand demand = Demand.of(asked, partition, cluster.config());
        if (asked.nodeCounts().isEmpty() || asked.minNodes() == asked.maxNodes())
            return find(demand, partition, cluster, rooms);
        int most = Math.min(demand.maxNodes(), partition.nodes().size());
        for (int count : asked.nodeCounts()) {
            if (count < demand.minNodes() || count > most) continue;
            Demand exact = Demand.of(asked.withMinNodes(count).withMaxNodes(count), partition, cluster.config());
            Allocation allocation = find(exact, partition, cluster, rooms);
            if (allocation != null) return allocation;
        }
        return null;
    }

    private static @Nullable Allocation find(
            Demand demand, Partition partition, Snapshot cluster, Function<Node, @Nullable Room> rooms) {
        Resources asked = demand.asked();
        var offers = new ArrayList<Offer>();
        cluster.nodesOf(partition).forEach(node -> {
            Room room = demand.suits(node.config()) ? rooms.apply(node) : null;
            int tasks = room == null ? 0 : demand.capacity(room);
            if (room != null && tasks > 0) offers.add(new Offer(node, room, tasks));
        });
        offers.sort(
                Comparator.<Offer>comparingInt(offer -> offer.node().config().weight())
                        .thenComparing(IN_ORDER));
        var placement = new Placement(demand, offers);
        Constraint preferred = asked.preferred();
        List<NodeShare> shares = preferred == null ? null : placement.within(preferred);
        if (shares == null) shares = placement.within(asked.constraint());
        return shares == null ? null : new Allocation(partition.name(), shares);
    }

    private @Nullable List<NodeShare> within(@Nullable Constraint constraint) {
        if (constraint == null) return among(offers, List.of());
        for (Constraint.Alternative alternative : constraint.alternatives()) {
            List<Offer> admitted = offers.stream()
                    .filter(offer -> alternative.admits(offer.node().config().features()))
                    .toList();
            List<NodeShare> shares = among(admitted, alternative.quotas());
            if (shares != null) return shares;
        }
        return null;
    }

    private @Nullable List<NodeShare> among(List<Offer> candidates, List<Constraint.Quota> quotas) {
        if (candidates.size() < demand.minNodes()) return null;
        if (demand.asked().contiguous()) return inOneStretch(candidates, quotas);
        if (demand.minNodes() == 1 && !demand.greedy()) {
            for (Offer offer : candidates) {
                List<NodeShare> alone = offer.tasks() < demand.tasks() ? null : gather(List.of(offer), quotas);
                if (alone != null) return alone;
            }
        }
        List<NodeShare> shares = gather(candidates, quotas);
        if (shares != null) return shares;
        // The first nodes may be too small for the few that the job may have.
        Comparator<Offer> bySize = Comparator.<Offer>comparingLong(offer ->
                        demand.pooled().stream().mapToLong(offer.room()::free).sum())
                .thenComparingInt(Offer::tasks);
        return gather(candidates.stream().sorted(bySize.reversed()).toList(), quotas);
    }

    private @Nullable List<NodeShare> inOneStretch(List<Offer> candidates, List<Constraint.Quota> quotas) {
        List<Offer> sorted = candidates.stream().sorted(IN_ORDER).toList();
        for (int start = 0; start < sorted.size(); start++) {
            for (int end = start + 1; end <= sorted.size() && end - start <= demand.maxNodes(); end++) {
                List<Offer> stretch = sorted.subList(start, end);
                if (stretch.getLast().node().index() - stretch.getFirst().node().index() >= stretch.size()) break;
                List<NodeShare> shares = stretch.size() < demand.minNodes() ? null : gather(stretch, quotas);
                if (shares != null && shares.size() == stretch.size()) return shares;
            }
        }
        return null;
    }

    /** The required nodes, those that the quotas need, and then the first others until the job fits. */
    private @Nullable List<NodeShare> gather(List<Offer> candidates, List<Constraint.Quota> quotas) {
        Set<String> required = Set.copyOf(demand.asked().requiredNodes());
        var chosen = new ArrayList<Offer>();
        Deque<Offer> others = new ArrayDeque<>();
        for (Offer offer : candidates) (required.contains(offer.node().name()) ? chosen : others).add(offer);
        if (chosen.size() < required.size()) return null;
        for (Constraint.Quota quota : quotas) {
            Predicate<Offer> counts =
                    offer -> quota.admits(offer.node().config().features());
            long missing = quota.nodes() - chosen.stream().filter(counts).count();
            List<Offer> more =
                    others.stream().filter(counts).limit(Math.max(0, missing)).toList();
            if (more.size() < missing) return null;
            chosen.addAll(more);
            others.removeAll(more);
        }
        int wanted = demand.greedy() ? demand.maxNodes() : demand.minNodes();
        long tasks = chosen.stream().mapToLong(Offer::tasks).sum();
        while (chosen.size() <= demand.maxNodes()) {
            boolean enough = chosen.size() >= wanted || (others.isEmpty() && chosen.size() >= demand.minNodes());
            List<NodeShare> shares = enough && tasks >= demand.tasks()
                    ? Dealer.deal(demand, chosen.stream().sorted(IN_ORDER).toList())
                    : null;
            if (shares != null || others.isEmpty()) return shares;
            chosen.add(others.removeFirst());
            tasks += chosen.getLast().tasks();
        }
        return null;
    }
}
