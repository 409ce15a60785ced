package sluice.core.placement;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.model.feature.Constraint;
import sluice.model.resource.NodeShare;

/** Collects offers until a job fits them. Each method returns null if it does not come to that. */
record Gathering(Demand demand, List<Offer> required, List<Constraint.Quota> quotas) {
    Tally tally() {
        return new Tally(demand, quotas);
    }

    /** The required nodes, those that the quotas need, and then the first others. */
    @Nullable
    List<NodeShare> inOrder(Iterable<Offer> candidates) {
        var chosen = new ArrayList<>(required);
        if (!meetQuotas(candidates, chosen)) return null;
        Set<Integer> taken = chosen.isEmpty()
                ? Set.of()
                : chosen.stream().map(Offer::position).collect(Collectors.toSet());
        Tally tally = tally();
        chosen.forEach(offer -> tally.count(offer, 1));
        int wanted = demand.greedy() ? demand.maxNodes() : demand.minNodes();
        Iterator<Offer> others = candidates.iterator();
        while (chosen.size() <= demand.maxNodes()) {
            if (tally.isEnough() && (chosen.size() >= wanted || !others.hasNext())) {
                List<NodeShare> shares = deal(chosen);
                if (shares != null) return shares;
            }
            if (chosen.size() == demand.maxNodes() || !others.hasNext()) return null;
            Offer offer = others.next();
            if (taken.contains(offer.position())) continue;
            chosen.add(offer);
            tally.count(offer, 1);
        }
        return null;
    }

    /** In order, or else the largest first: the first nodes may be too small for the few that the job may have. */
    @Nullable
    List<NodeShare> among(Iterable<Offer> candidates) {
        List<NodeShare> shares = inOrder(candidates);
        if (shares != null) return shares;
        var all = new ArrayList<Offer>();
        candidates.forEach(all::add);
        if (all.size() <= demand.maxNodes()) return null;
        all.sort(Offer.LARGEST_FIRST);
        return inOrder(all);
    }

    /** The first stretch of consecutive nodes that will do. */
    @Nullable
    List<NodeShare> inOneStretch(List<Offer> candidates) {
        List<Offer> sorted = candidates.stream().sorted(Offer.AS_CONFIGURED).toList();
        Tally tally = tally();
        int end = 0;
        for (int start = 0; start < sorted.size(); start++) {
            int first = sorted.get(start).configuredAt();
            while (end < sorted.size()
                    && end - start < demand.maxNodes()
                    && sorted.get(end).configuredAt() - first == end - start
                    && (demand.greedy() || !tally.isEnough())) {
                tally.count(sorted.get(end++), 1);
            }
            List<NodeShare> shares = tally.isEnough() ? Dealer.deal(demand, sorted.subList(start, end)) : null;
            if (shares != null) return shares;
            tally.count(sorted.get(start), -1);
        }
        return null;
    }

    private boolean meetQuotas(Iterable<Offer> candidates, List<Offer> chosen) {
        for (Constraint.Quota quota : quotas) {
            Predicate<Offer> counts = offer -> quota.admits(offer.room().node().features());
            Set<Integer> taken = chosen.stream().map(Offer::position).collect(Collectors.toSet());
            long missing = quota.nodes() - chosen.stream().filter(counts).count();
            for (Iterator<Offer> others = candidates.iterator(); missing > 0; ) {
                if (!others.hasNext()) return false;
                Offer offer = others.next();
                if (taken.contains(offer.position()) || !counts.test(offer)) continue;
                chosen.add(offer);
                missing--;
            }
        }
        return true;
    }

    private @Nullable List<NodeShare> deal(List<Offer> chosen) {
        chosen.sort(Offer.AS_CONFIGURED);
        return Dealer.deal(demand, chosen);
    }
}
