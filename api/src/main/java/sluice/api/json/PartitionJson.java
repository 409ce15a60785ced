package sluice.api.json;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.model.config.Admittance;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.config.Sharing;
import sluice.model.hostlist.HostList;
import sluice.model.resource.Tres;
import sluice.model.size.Memory;

/** A partition: the schema's partition_info. */
final class PartitionJson {
    private PartitionJson() {}

    static List<String> selectType(ClusterConfig config) {
        return config.memoryConsumable() ? List.of("CPU", "MEMORY") : List.of("CPU");
    }

    static void write(Json json, ClusterConfig config, Partition partition) {
        Set<String> names = Set.copyOf(partition.nodes());
        List<NodeConfig> nodes = config.nodes().stream()
                .filter(node -> names.contains(node.name()))
                .toList();
        json.text("name", partition.name());
        json.object("partition", () -> json.texts("state", List.of(partition.state())));
        json.object("nodes", () -> {
            json.emptyTexts("allowed_allocation");
            json.text("configured", HostList.foldSorted(names));
            json.number("total", names.size());
        });
        json.object("cpus", () -> {
            json.zeros("task_binding");
            json.number("total", nodes.stream().mapToLong(NodeConfig::cpus).sum());
        });
        json.object("tres", () -> {
            json.text("billing_weights", partition.billingWeightsText());
            json.text("configured", Tres.ofNodes(nodes));
        });
        json.object("defaults", () -> {
            memory(json, partition.defaultMemory());
            json.limit("time", partition.defaultTime());
            json.emptyTexts("job");
        });
        json.object("maximums", () -> maximums(json, partition));
        json.object("minimums", () -> json.number("nodes", partition.minNodes()));
        json.object("priority", () -> {
            json.number("job_factor", partition.priorityJobFactor());
            json.number("tier", partition.priorityTier());
        });
        json.texts("select_type", List.of());
        Admittance who = partition.admittance();
        json.object("accounts", () -> {
            json.text("allowed", String.join(",", who.allowAccounts()));
            json.text("deny", String.join(",", who.denyAccounts()));
        });
        json.object("groups", () -> json.text("allowed", String.join(",", who.allowGroups())));
        json.object("qos", () -> {
            json.text("allowed", String.join(",", who.allowQos()));
            json.text("deny", String.join(",", who.denyQos()));
            json.text("assigned", partition.qos());
        });
        json.object("timeouts", () -> json.unset("resume suspend"));
        json.emptyTexts("alternate cluster node_sets");
        json.number("grace_time", partition.graceTime().toSeconds());
        json.unset("suspend_time");
    }

    private static void maximums(Json json, Partition partition) {
        int jobsPerCpu = partition.exclusive() ? 0 : partition.sharing().jobs();
        memory(json, partition.maxMemory());
        if (partition.maxNodes() == Partition.UNLIMITED_NODES) json.infinite("nodes");
        else json.set("nodes", partition.maxNodes());
        json.limit("time", partition.maxTime());
        json.number("shares", jobsPerCpu);
        json.object("oversubscribe", () -> {
            json.number("jobs", jobsPerCpu);
            json.texts("flags", partition.sharing().mode() == Sharing.Mode.FORCE ? List.of("force") : List.of());
        });
        json.infinite("cpus_per_node");
        json.infinite("cpus_per_socket");
        json.unset("over_time_limit");
    }

    private static void memory(Json json, @Nullable Memory memory) {
        json.number("memory_per_cpu", memory != null && memory.scope() == Memory.Scope.CPU ? memory.mib() : 0);
        json.memory("partition_memory_per_cpu", memory, Memory.Scope.CPU);
        json.memory("partition_memory_per_node", memory, Memory.Scope.NODE);
    }
}
