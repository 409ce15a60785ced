package sluice.core.placement;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.config.Partition;
import sluice.model.feature.Constraint;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;

/**
 * Chooses nodes for one request in one partition. Admission, scheduling and forecasts all ask it, each with its own
 * {@link Supply}. It prefers a single node, then takes nodes by weight and in order, and as few as it can;
 * with a topology, it takes them from the fewest switches.
 */
public final class Placement {
    /** For a job that does not mind how many leaf switches it spans. */
    public static final int ANY_SWITCHES = Integer.MAX_VALUE;

    private final NodeTable table;
    private final Partition partition;
    private final Demand demand;
    private final NodeGroup group;
    private final Need need;

    public Placement(Resources asked, Partition partition, NodeTable table) {
        this.table = table;
        this.partition = partition;
        demand = Demand.of(asked, partition, table.config());
        NodeGroup all = table.group(partition);
        Constraint constraint = asked.constraint();
        group = constraint == null ? all : table.admitted(all, constraint, asked.preferred());
        need = demand.need(group, demand.maxNodes());
    }

    public Partition partition() {
        return partition;
    }

    /** The nodes that it may ever get. */
    public NodeGroup group() {
        return group;
    }

    /** What each of its nodes must have free. */
    public Need need() {
        return need;
    }

    public int fewestNodes() {
        return demand.fewestNodes(group);
    }

    /** The nodes that it named, if it can have no others; else null. */
    public @Nullable List<String> onlyNodes() {
        return demand.required().size() >= demand.maxNodes() ? demand.asked().requiredNodes() : null;
    }

    /** Null if this room is of no use to it. */
    public @Nullable Offer offer(int position, Room room) {
        return demand.offer(table, position, room);
    }

    /** A tally of no offers. */
    public Tally tally() {
        return new Tally(demand, List.of());
    }

    /** Null if it does not fit. Its GPUs are not yet numbered: see {@link Devices}. */
    public @Nullable Allocation find(Supply supply, int mostSwitches) {
        Resources asked = demand.asked();
        if (asked.nodeCounts().isEmpty() || asked.minNodes() == asked.maxNodes())
            return find(demand, supply, mostSwitches);
        for (int count : asked.nodeCounts()) {
            if (count < demand.minNodes() || count > Math.min(demand.maxNodes(), group.size())) continue;
            Demand exact = Demand.of(asked.withMinNodes(count).withMaxNodes(count), partition, table.config());
            Allocation allocation = find(exact, supply, mostSwitches);
            if (allocation != null) return allocation;
        }
        return null;
    }

    private @Nullable Allocation find(Demand sized, Supply supply, int mostSwitches) {
        var search = new Search(sized, supply, mostSwitches);
        Constraint preferred = sized.asked().preferred();
        List<NodeShare> shares = preferred == null ? null : search.within(preferred);
        if (shares == null) shares = search.within(sized.asked().constraint());
        return shares == null ? null : new Allocation(partition.name(), shares);
    }

    private final class Search {
        private final Demand sized;
        private final Supply supply;
        private final int mostSwitches;

        Search(Demand sized, Supply supply, int mostSwitches) {
            this.sized = sized;
            this.supply = supply;
            this.mostSwitches = mostSwitches;
        }

        @Nullable
        List<NodeShare> within(@Nullable Constraint constraint) {
            if (constraint == null) return among(group, List.of());
            for (int i = 0; i < constraint.alternatives().size(); i++) {
                List<NodeShare> shares = among(
                        table.admitted(group, constraint, i),
                        constraint.alternatives().get(i).quotas());
                if (shares != null) return shares;
            }
            return null;
        }

        private @Nullable List<NodeShare> among(NodeGroup nodes, List<Constraint.Quota> quotas) {
            var offers = new Offers(table, nodes, supply, sized, need);
            int fewest = sized.fewestNodes(nodes);
            if (fewest > 1 && !offers.mayNumber(fewest)) return null;
            List<Offer> required = offers.required();
            if (required == null) return null;
            var gathering = new Gathering(sized, required, quotas);
            boolean single = sized.maxNodes() == 1 || nodes.size() == 1;
            if (single || (fewest == 1 && !sized.greedy())) {
                List<NodeShare> shares = alone(gathering, single ? offers : offersToHoldAll(nodes));
                if (shares != null || single) return shares;
            }
            SwitchTree tree = table.switches();
            if (tree != null) return new SwitchChoice(table, tree, gathering, offers.all(), mostSwitches).shares();
            return sized.asked().contiguous() ? gathering.inOneStretch(offers.all()) : gathering.among(offers);
        }

        private Offers offersToHoldAll(NodeGroup nodes) {
            return new Offers(table, nodes, supply, sized, sized.need(nodes, 1));
        }

        private @Nullable List<NodeShare> alone(Gathering gathering, Offers offers) {
            if (!gathering.required().isEmpty()) return gathering.inOrder(List.of());
            for (Offer offer : offers) {
                List<NodeShare> shares = offer.tasks() < sized.tasks() ? null : gathering.inOrder(List.of(offer));
                if (shares != null) return shares;
            }
            return null;
        }
    }
}
