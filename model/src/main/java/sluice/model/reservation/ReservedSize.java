package sluice.model.reservation;

import java.util.List;
import java.util.Set;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;

/** What a reservation's nodes add up to. */
public record ReservedSize(long cores, long cpus) {
    public static ReservedSize of(Reservation reservation, ClusterConfig config) {
        Set<String> names = Set.copyOf(reservation.nodes());
        List<NodeConfig> nodes = config.nodes().stream()
                .filter(node -> names.contains(node.name()))
                .toList();
        return new ReservedSize(
                nodes.stream()
                        .mapToLong(node -> (long) node.sockets() * node.coresPerSocket())
                        .sum(),
                nodes.stream().mapToLong(NodeConfig::cpus).sum());
    }
}
