package sluice.model.config;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.size.Memory.Scope;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;
import sluice.model.time.TimeLimit;

/** The keys of a partition, as slurm.conf and {@code scontrol create} and {@code update} give them. */
public final class PartitionKeys {
    private static final int MAX_PRIORITY = 65_533;

    private static final KeyTable<Admittance> ADMITTANCE = new KeyTable<Admittance>("")
            .honour("AllowAccounts", (a, v) -> a.withAllowAccounts(allowed(Values.flags(v))))
            .honour("DenyAccounts", (a, v) -> a.withDenyAccounts(Values.flags(v)))
            .honour("AllowQos", (a, v) -> a.withAllowQos(allowed(Values.flags(v))))
            .honour("DenyQos", (a, v) -> a.withDenyQos(Values.flags(v)))
            .honour("AllowGroups", (a, v) -> a.withAllowGroups(allowed(Text.split(v, ','))))
            .honour("DisableRootJobs", (a, v) -> a.withDisableRootJobs(Values.yes(v)))
            .honour("RootOnly", (a, v) -> a.withRootOnly(Values.yes(v)));

    static final KeyTable<Partition> TABLE = new KeyTable<Partition>("a key of a partition")
            .honour("Default", (p, v) -> p.withIsDefault(Values.yes(v)))
            .honour("DefaultTime", (p, v) -> p.withDefaultTime(v.equalsIgnoreCase("NONE") ? null : TimeLimit.parse(v)))
            .honour("DefMemPerCPU", (p, v) -> p.withDefaultMemory(Values.memory(p.defaultMemory(), Scope.CPU, v)))
            .honour("DefMemPerGPU", (p, v) -> p.withDefaultMemory(Values.memory(p.defaultMemory(), Scope.GPU, v)))
            .honour("DefMemPerNode", (p, v) -> p.withDefaultMemory(Values.memory(p.defaultMemory(), Scope.NODE, v)))
            .honour("Hidden", (p, v) -> p.withHidden(Values.yes(v)))
            .honour("MaxMemPerCPU", (p, v) -> p.withMaxMemory(Values.memory(p.maxMemory(), Scope.CPU, v)))
            .honour("MaxMemPerNode", (p, v) -> p.withMaxMemory(Values.memory(p.maxMemory(), Scope.NODE, v)))
            .honour("MaxNodes", (p, v) -> p.withMaxNodes(Values.number(v)))
            .honour("MaxTime", (p, v) -> p.withMaxTime(TimeLimit.parse(v)))
            .honour("MinNodes", (p, v) -> p.withMinNodes(Values.number(v)))
            .honour("Nodes", (p, v) -> p.withNodes(HostList.expand(v)))
            .honour("OverSubscribe", (p, v) -> p.withSharing(Sharing.parse(v)))
            .honour("Priority", (p, v) -> factor(tier(p, v), v))
            .honour("PriorityTier", PartitionKeys::tier)
            .honour("Shared", (p, v) -> p.withSharing(Sharing.parse(v)))
            .honour("State", (p, v) -> p.withState(Values.choice(Partition.State.class, v)))
            .honour("PriorityJobFactor", PartitionKeys::factor)
            .honour("PreemptMode", PartitionKeys::preemption)
            .honour("GraceTime", (p, v) -> p.withGraceTime(Values.seconds(v)))
            .honour("QOS", (p, v) -> p.withQos(v.isEmpty() || v.equals("N/A") ? null : v.toLowerCase(Locale.ROOT)))
            .honour("TRESBillingWeights", (p, v) -> p.withBillingWeights(PriorityKeys.tresWeights(v)))
            .honour("DefCpuPerGPU", (p, v) -> p.withDefaultCpusPerGpu(Values.number(v, 0, NodeLine.MAX_CPUS)))
            .honour("ExclusiveUser", (p, v) -> p.withExclusiveUser(Values.yes(v)))
            .part(ADMITTANCE, Partition::admittance, Partition::withAdmittance)
            .part(PowerKeys.TIMES, Partition::powerTimes, Partition::withPowerTimes)
            .unsupported("""
                    AllocNodes=ALL Alternate CpuBind ExclusiveTopo JobDefaults LLN
                    MaxCPUsPerNode=UNLIMITED,INFINITE MaxCPUsPerSocket=UNLIMITED,INFINITE OverTimeLimit PowerDownOnIdle
                    ReqResv SelectTypeParameters Topology
                    """);

    private PartitionKeys() {}

    /**
     * The partition with one key set. The key may be in any letter case; one that is unknown or unsupported is refused
     * with {@link Code#UNSUPPORTED}. Nodes are replaced, or changed as in {@code Nodes+=n1}, {@code Nodes-=n2} and
     * {@code Nodes=+n1,-n2}; they end up in the order of {@code allNodeNames}.
     */
    public static Partition apply(Partition partition, String key, String value, List<String> allNodeNames) {
        return switch (key.toLowerCase(Locale.ROOT)) {
            case "nodes" -> withNodes(partition, value, value.startsWith("+") || value.startsWith("-"), allNodeNames);
            case "nodes+" -> withNodes(partition, "+" + value, true, allNodeNames);
            case "nodes-" -> withNodes(partition, "-" + value, true, allNodeNames);
            default -> TABLE.apply(partition, key, value);
        };
    }

    private static Partition withNodes(Partition partition, String list, boolean isChange, List<String> allNodeNames) {
        var members = new HashSet<String>(isChange ? partition.nodes() : List.of());
        var known = new HashSet<>(allNodeNames);
        boolean adding = true;
        for (String item : HostList.expand(list)) {
            boolean signed = isChange && (item.startsWith("+") || item.startsWith("-"));
            if (signed) adding = item.startsWith("+");
            String name = signed ? item.substring(1) : item;
            if (!known.contains(name) && !name.equalsIgnoreCase("ALL")) throw unknownNode(name);
            List<String> named = known.contains(name) ? List.of(name) : allNodeNames;
            if (adding) members.addAll(named);
            else named.forEach(members::remove);
        }
        return partition
                .with()
                .nodes(allNodeNames.stream().filter(members::contains).toList())
                .allNodes(list.equalsIgnoreCase("ALL"))
                .nodeFeatures(isChange ? partition.nodeFeatures() : List.of())
                .build();
    }

    static Refused unknownNode(String name) {
        return new Refused(
                Code.INVALID_NODE_NAME,
                "There is no node " + Excerpt.of(name) + ".",
                "Name only nodes that a NodeName line of slurm.conf defines.");
    }

    private static Partition tier(Partition partition, String value) {
        return partition.withPriorityTier(Values.number(value, 0, MAX_PRIORITY));
    }

    private static Partition factor(Partition partition, String value) {
        return partition.withPriorityJobFactor(Values.number(value, 0, MAX_PRIORITY));
    }

    /** GANG is for the cluster to say, so alone it leaves the cluster's mode in force. */
    private static Partition preemption(Partition partition, String value) {
        return partition.withPreemptMode(value.matches("(?i)|gang|cluster") ? null : SchedulerKeys.mode(value));
    }

    private static List<String> allowed(List<String> names) {
        return names.stream().anyMatch("ALL"::equalsIgnoreCase) ? List.of() : names;
    }
}
