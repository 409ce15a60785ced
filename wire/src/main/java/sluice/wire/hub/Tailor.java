package sluice.wire.hub;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Topology;

/** Cuts one configuration down to what each node needs: the cluster-wide settings, and its own line. */
final class Tailor {
    private final ClusterConfig whole;
    private final ClusterConfig shared;
    private @Nullable Map<String, List<NodeConfig>> byName; // Guarded by this, and not made on the writer's thread.

    Tailor(ClusterConfig config) {
        whole = config;
        shared = config.with()
                .nodes(List.of())
                .partitions(List.of())
                .licences(List.of())
                .topology(Topology.FLAT)
                .build();
    }

    boolean sharesAllWith(Tailor other) {
        return shared.equals(other.shared);
    }

    /** A controller's machine may run any of the nodes. */
    ClusterConfig forSeat(Seat seat) {
        return seat.fellow != null ? whole : forNode(seat.member.name());
    }

    private synchronized ClusterConfig forNode(String name) {
        if (byName == null) byName = whole.nodes().stream().collect(Collectors.groupingBy(NodeConfig::name));
        return shared.withNodes(byName.getOrDefault(name, List.of()));
    }
}
