package sluice.core.power;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.config.Power;
import sluice.model.node.ExtraNode;
import sluice.model.node.NodeStatus;
import sluice.model.reservation.Reservation;

/** What one configuration says about turning each node off. */
final class PowerRules {
    private final ClusterConfig config;
    private final Power power;
    private final Map<String, Times> times = new HashMap<>();

    /** @param idle how long it idles before it is turned off; null if it stays on */
    record Times(@Nullable Duration idle, Duration suspending, Duration resuming) {
        private static final Duration LEAST_PROGRAM_LIMIT = Duration.ofSeconds(10);

        /** A site that wants its nodes back at once does not want SuspendProgram killed at once. */
        Duration suspendProgramLimit() {
            return suspending.compareTo(LEAST_PROGRAM_LIMIT) > 0 ? suspending : LEAST_PROGRAM_LIMIT;
        }
    }

    PowerRules(ClusterConfig config) {
        this.config = config;
        power = config.power();
        Map<String, List<Partition>> partitionsOf = new HashMap<>();
        for (Partition partition : config.partitions()) {
            for (String node : partition.nodes())
                partitionsOf.computeIfAbsent(node, _ -> new ArrayList<>()).add(partition);
        }
        for (NodeConfig node : config.nodes()) {
            List<Partition> partitions = partitionsOf.getOrDefault(node.name(), List.of());
            Duration idle = power.suspendTime(partitions);
            boolean staysOn = idle.compareTo(Power.NEVER) >= 0
                    || partitions.stream()
                            .anyMatch(each -> power.sparedPartitions().contains(each.name()));
            times.put(
                    node.name(),
                    new Times(
                            staysOn ? null : idle, power.suspendTimeout(partitions), power.resumeTimeout(partitions)));
        }
    }

    @SuppressWarnings("ReferenceEquality") // A configuration that has not changed is the same object.
    boolean areFor(ClusterConfig other) {
        return config == other;
    }

    Times of(Node node) {
        return Objects.requireNonNull(times.get(node.name()));
    }

    /** SuspendExcNodes: whole lists, and of a list with a count, that many nodes which could take a job at once. */
    Set<String> sparedNodes(Snapshot cluster) {
        var spared = new HashSet<String>();
        for (Power.Spared list : power.sparedNodes()) {
            if (list.count() >= list.nodes().size()) spared.addAll(list.nodes());
            else
                list.nodes().stream()
                        .flatMap(name -> Stream.ofNullable(cluster.node(name)))
                        .filter(node -> node.isAwake()
                                && node.takesJobs()
                                && node.tenants().isEmpty())
                        .limit(list.count())
                        .forEach(node -> spared.add(node.name()));
        }
        return spared;
    }

    /** SuspendExcStates. A node that is yet to be installed is never turned off. */
    boolean sparesState(Snapshot cluster, Node node, @Nullable Reservation reserved) {
        NodeConfig.Presence presence = node.config().presence();
        NodeStatus.Outage outage = node.status().outage();
        if (presence == NodeConfig.Presence.FUTURE && node.status().bootId() == null) return true;
        return power.sparedStates().stream().anyMatch(state -> switch (state) {
            case "CLOUD" -> presence == NodeConfig.Presence.CLOUD;
            case "DOWN" -> node.isDown();
            case "DRAIN", "FAIL" -> outage != null && !outage.down();
            case "DYNAMIC_NORM", "DYNAMIC_FUTURE" -> cluster.registry().get(ExtraNode.class, node.name()) != null;
            case "INVALID_REG" -> outage != null && outage.cause() == NodeStatus.Cause.HARDWARE;
            case "NOT_RESPONDING" -> !node.responding();
            case "RESERVED" -> reserved != null;
            case "MAINTENANCE" -> reserved != null && reserved.has(Reservation.Flag.MAINT);
            default -> false;
        });
    }

    /** SlurmctldParameters=idle_on_node_suspend: turning a node off puts it back into service. */
    boolean suspendingClearsOutage() {
        return config.settings()
                .getOrDefault("SlurmctldParameters", "")
                .toLowerCase(Locale.ROOT)
                .contains("idle_on_node_suspend");
    }
}
