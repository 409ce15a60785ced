package sluice.model.config;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.size.Memory.Scope;
import sluice.model.text.Excerpt;
import sluice.model.time.TimeLimit;

/** The keys of a partition, as slurm.conf and {@code scontrol create} and {@code update} give them. */
public final class PartitionKeys {
    private static final int MAX_PRIORITY_TIER = 65_533;

    static final KeyTable<Partition> TABLE = new KeyTable<Partition>("a partition")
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
            .honour("OverSubscribe", PartitionKeys::sharing)
            .honour("Priority", PartitionKeys::tier)
            .honour("PriorityTier", PartitionKeys::tier)
            .honour("Shared", PartitionKeys::sharing)
            .honour("State", (p, v) -> p.withState(state(v)))
            .needless("GraceTime PowerDownOnIdle ResumeTimeout SuspendTime SuspendTimeout")
            .unsupported("""
                    AllocNodes=ALL AllowAccounts=ALL AllowGroups=ALL AllowQos=ALL Alternate CpuBind DefCpuPerGPU
                    DenyAccounts DenyQos DisableRootJobs ExclusiveTopo ExclusiveUser JobDefaults LLN
                    MaxCPUsPerNode=UNLIMITED,INFINITE MaxCPUsPerSocket=UNLIMITED,INFINITE OverTimeLimit PreemptMode
                    PriorityJobFactor=1 QOS ReqResv RootOnly SelectTypeParameters Topology TRESBillingWeights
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
        return partition.withNodes(
                allNodeNames.stream().filter(members::contains).toList());
    }

    static Refused unknownNode(String name) {
        return new Refused(
                Code.INVALID_NODE_NAME,
                "There is no node " + Excerpt.of(name) + ".",
                "Name only nodes that a NodeName line of slurm.conf defines.");
    }

    private static Partition tier(Partition partition, String value) {
        return partition.withPriorityTier(Values.number(value, 0, MAX_PRIORITY_TIER));
    }

    private static Partition sharing(Partition partition, String value) {
        String mode = value.toUpperCase(Locale.ROOT);
        if (mode.matches("NO|EXCLUSIVE|(YES|FORCE):1")) return partition.withExclusive(mode.equals("EXCLUSIVE"));
        if (mode.matches("(YES|FORCE)(:\\d+)?")) throw KeyTable.notSupported("OverSubscribe=" + value);
        throw Values.notOneOf(value, "NO or EXCLUSIVE");
    }

    private static Partition.State state(String value) {
        return Stream.of(Partition.State.values())
                .filter(state -> state.name().equalsIgnoreCase(value))
                .findFirst()
                .orElseThrow(() -> Values.notOneOf(value, "UP, DOWN, DRAIN or INACTIVE"));
    }
}
