package sluice.api.json;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.api.GresText;
import sluice.api.NodeState;
import sluice.api.NodeView;
import sluice.api.SlurmVersion;
import sluice.api.Vitals;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.node.NodeStatus;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Tres;

/** A node, and sinfo's groups of nodes. */
final class NodeJson {
    private NodeJson() {}

    static void node(Json json, ClusterConfig cluster, NodeView node) {
        NodeConfig config = node.config();
        NodeShare allocated = node.allocated();
        NodeStatus.Outage outage = node.outage();
        json.text("name", config.name());
        json.text("hostname", config.hostname());
        json.text("address", config.address());
        json.texts("state", NodeState.of(node).names());
        json.texts("partitions", node.partitions());
        json.text("reason", outage == null ? null : outage.reason());
        json.time("reason_changed_at", outage == null ? null : outage.since());
        json.text("reason_set_by_user", outage == null ? null : outage.by().name());
        json.number("boards", 1);
        json.number("sockets", config.sockets());
        json.number("cores", config.coresPerSocket());
        json.number("threads", config.threadsPerCore());
        json.number("cpus", config.cpus());
        json.number("effective_cpus", config.cpus());
        json.number("alloc_cpus", allocated.cpus());
        json.number("alloc_idle_cpus", idleCpus(node));
        json.number("real_memory", config.memoryMiB());
        json.number("alloc_memory", allocated.memoryMiB());
        json.number("temporary_disk", config.tmpDiskMiB());
        json.number("weight", config.weight());
        json.texts("features", config.features());
        json.texts("active_features", config.features());
        json.text("gres", GresText.configured(config.gres()));
        json.text("gres_used", GresText.used(node, cluster));
        json.text("gres_drained", "N/A");
        json.text("tres", Tres.ofNode(config));
        json.text("tres_used", Tres.ofShare(allocated));
        json.decimal("tres_weighted", allocated.cpus());
        machine(json, Optional.ofNullable(node.vitals()));
        json.text("version", SlurmVersion.RELEASE);
        unset(json);
    }

    private static void machine(Json json, Optional<Vitals> vitals) {
        json.text("architecture", vitals.map(Vitals::architecture).orElse(""));
        json.text("operating_system", vitals.map(Vitals::system).orElse(""));
        json.number("cpu_load", vitals.map(NodeJson::loadInHundredths).orElse(0L));
        json.optional("free_mem", vitals.map(Vitals::freeMemoryMiB).orElse(null));
        json.time("boot_time", vitals.map(Vitals::booted).orElse(null));
        json.time("slurmd_start_time", vitals.map(Vitals::agentStarted).orElse(null));
    }

    private static long loadInHundredths(Vitals vitals) {
        return Math.round(vitals.load() * 100);
    }

    private static void unset(Json json) {
        json.emptyTexts("burstbuffer_network_address cluster_name specialized_cpus extra gpu_spec"
                + " instance_id instance_type mcs_label owner comment reservation");
        json.zeros("specialized_cores cpu_binding specialized_memory port res_cores_per_gpu");
        for (String key : List.of("last_busy", "resume_after")) json.time(key, null);
        json.texts("next_state_after_reboot", List.of("INVALID"));
        json.object("energy", () -> {
            json.zeros("average_watts base_consumed_energy consumed_energy previous_consumed_energy last_collected");
            json.unset("current_watts");
        });
        json.object("external_sensors", () -> {});
        json.object("power", () -> {});
    }

    /** The nodes of a partition, grouped so that what a group tells once holds for all of its nodes. */
    static Collection<List<NodeView>> groups(Partition partition, List<NodeView> nodes) {
        return nodes.stream()
                .filter(node -> node.partitions().contains(partition.name()))
                .collect(Collectors.groupingBy(NodeJson::likeness, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private static List<Object> likeness(NodeView node) {
        return List.of(
                NodeState.of(node),
                node.config().withName("").withHostname("").withAddress(""),
                Optional.ofNullable(node.outage()),
                node.allocated().memoryMiB(),
                node.allocated().gres());
    }

    static void group(Json json, ClusterConfig cluster, List<NodeView> nodes) {
        NodeView first = nodes.getFirst();
        NodeConfig config = first.config();
        NodeState state = NodeState.of(first);
        json.object("node", () -> json.texts("state", state.names()));
        json.object("nodes", () -> groupNodes(json, nodes, state));
        json.object("cpus", () -> groupCpus(json, nodes, state));
        json.object("sockets", () -> range(json, config.sockets()));
        json.object("cores", () -> range(json, config.coresPerSocket()));
        json.object("threads", () -> range(json, config.threadsPerCore()));
        json.object("disk", () -> range(json, config.tmpDiskMiB()));
        json.object("weight", () -> range(json, config.weight()));
        json.object("memory", () -> {
            range(json, config.memoryMiB());
            json.object("free", () -> {
                json.optional(
                        "minimum",
                        vitals(nodes)
                                .map(Vitals::freeMemoryMiB)
                                .min(Long::compare)
                                .orElse(null));
                json.optional(
                        "maximum",
                        vitals(nodes)
                                .map(Vitals::freeMemoryMiB)
                                .max(Long::compare)
                                .orElse(null));
            });
            json.number("allocated", first.allocated().memoryMiB());
        });
        json.object("features", () -> {
            json.text("total", String.join(",", config.features()));
            json.text("active", String.join(",", config.features()));
        });
        json.object("gres", () -> {
            json.text("total", GresText.configured(config.gres()));
            json.text("used", GresText.used(first, cluster));
        });
        NodeStatus.Outage outage = first.outage();
        json.object("reason", () -> {
            json.text("description", outage == null ? null : outage.reason());
            json.seconds("time", outage == null ? null : outage.since());
            json.text("user", outage == null ? null : outage.by().name());
        });
        json.zeros("port");
        json.emptyTexts("cluster comment extra reservation");
    }

    private static void groupNodes(Json json, List<NodeView> nodes, NodeState state) {
        boolean other = state.isOutOfService() && !state.isBusy();
        json.number("allocated", state.isBusy() ? nodes.size() : 0);
        json.number("idle", state.isBusy() || other ? 0 : nodes.size());
        json.number("other", other ? nodes.size() : 0);
        json.number("total", nodes.size());
        json.texts(
                "hostnames",
                nodes.stream().map(node -> node.config().hostname()).toList());
        json.texts(
                "addresses", nodes.stream().map(node -> node.config().address()).toList());
        json.texts("nodes", nodes.stream().map(node -> node.config().name()).toList());
    }

    private static void groupCpus(Json json, List<NodeView> nodes, NodeState state) {
        int each = nodes.getFirst().config().cpus();
        long total = (long) each * nodes.size();
        long free = nodes.stream().mapToLong(NodeJson::idleCpus).sum();
        json.number("allocated", total - free);
        json.number("idle", state.isOutOfService() ? 0 : free);
        json.number("other", state.isOutOfService() ? free : 0);
        json.number("total", total);
        range(json, each);
        json.object("load", () -> {
            json.number(
                    "minimum",
                    vitals(nodes).mapToLong(NodeJson::loadInHundredths).min().orElse(0));
            json.number(
                    "maximum",
                    vitals(nodes).mapToLong(NodeJson::loadInHundredths).max().orElse(0));
        });
        json.object("per_node", () -> json.infinite("max"));
    }

    private static Stream<Vitals> vitals(List<NodeView> nodes) {
        return nodes.stream().flatMap(node -> Stream.ofNullable(node.vitals()));
    }

    private static int idleCpus(NodeView node) {
        return Math.max(0, node.config().cpus() - node.allocated().cpus());
    }

    private static void range(Json json, long value) {
        json.number("minimum", value);
        json.number("maximum", value);
    }
}
