package sluice.cli.scontrol;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.api.GresText;
import sluice.api.NodeState;
import sluice.api.NodeView;
import sluice.api.SlurmVersion;
import sluice.api.Vitals;
import sluice.cli.table.Viewing;
import sluice.model.config.Admittance;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.hostlist.HostList;
import sluice.model.node.NodeStatus;
import sluice.model.reservation.Reservation;
import sluice.model.resource.Tres;
import sluice.model.size.Memory;

/** {@code scontrol show node}, {@code show partition} and {@code show aliases}. */
final class ShowNodes {
    private static final String UNLIMITED = "UNLIMITED";

    private ShowNodes() {}

    static void nodes(Session session, @Nullable String list) {
        Map<String, NodeView> byName = new LinkedHashMap<>();
        session.cluster().nodes().forEach(node -> byName.put(node.config().name(), node));
        List<String> names = list == null ? List.copyOf(byName.keySet()) : HostList.expand(list);
        Viewing viewing = session.viewing();
        // Slurm stops at the first name that it does not know.
        List<NodeView> nodes = names.stream()
                .takeWhile(byName::containsKey)
                .map(name -> Objects.requireNonNull(byName.get(name)))
                .toList();
        if (session.json) session.document().nodes(nodes);
        else session.print(nodes.stream().map(node -> stanza(node, viewing, session.details)));
        if (nodes.size() < names.size()) session.notFound("Node " + names.get(nodes.size()));
    }

    private static Stanza stanza(NodeView node, Viewing viewing, boolean details) {
        NodeConfig config = node.config();
        String features = config.features().isEmpty() ? null : String.join(",", config.features());
        Optional<Vitals> vitals = Optional.ofNullable(node.vitals());
        var out = new Stanza().line("NodeName", config.name());
        vitals.ifPresent(known -> out.and("Arch", known.architecture()));
        out.and("CoresPerSocket", config.coresPerSocket() + " ")
                .line("CPUAlloc", node.allocated().cpus())
                .and("CPUEfctv", config.cpus())
                .and("CPUTot", config.cpus())
                .and("CPULoad", vitals.map(Vitals::loadText).orElse("N/A"))
                .line("AvailableFeatures", features)
                .line("ActiveFeatures", features)
                .line("Gres", GresText.configured(config.gres()));
        if (details) out.line("GresDrain", "N/A").line("GresUsed", GresText.used(node, viewing.config()));
        out.line("NodeAddr", config.address())
                .and("NodeHostName", config.hostname())
                .and("Version", SlurmVersion.RELEASE);
        vitals.ifPresent(known -> out.line("OS", known.system() + " "));
        out.line("RealMemory", config.memoryMiB())
                .and("AllocMem", node.allocated().memoryMiB())
                .and(
                        "FreeMem",
                        vitals.map(known -> Long.toString(known.freeMemoryMiB()))
                                .orElse("N/A"))
                .and("Sockets", config.sockets())
                .and("Boards", 1)
                .line("State", String.join("+", NodeState.of(node).names()))
                .and("ThreadsPerCore", config.threadsPerCore())
                .and("TmpDisk", config.tmpDiskMiB())
                .and("Weight", config.weight())
                .and("Owner", "N/A")
                .and("MCS_label", "N/A");
        if (!node.partitions().isEmpty()) out.line("Partitions", String.join(",", node.partitions()) + " ");
        out.line("BootTime", viewing.time(vitals.map(Vitals::booted).orElse(null), "None"))
                .and(
                        "SlurmdStartTime",
                        viewing.time(vitals.map(Vitals::agentStarted).orElse(null), "None"))
                .line("LastBusyTime", "Unknown")
                .and("ResumeAfterTime", "None")
                .line("CfgTRES", Tres.ofNode(config))
                .line("AllocTRES", Tres.ofShare(node.allocated()))
                .line("CurrentWatts", 0)
                .and("AveWatts", 0);
        if (node.warning() != null) out.line("Comment", node.warning());
        NodeStatus.Outage outage = node.outage();
        if (outage != null)
            out.line(
                    "Reason",
                    outage.reason() + " [" + outage.by().name() + "@" + viewing.time(outage.since(), "") + "]");
        Reservation reservation = node.reservation();
        return out.lineIfSet("ReservationName", reservation == null ? null : reservation.name());
    }

    static void partitions(Session session, @Nullable String name) {
        ClusterConfig config = session.cluster().config();
        boolean hiddenToo = session.hiddenToo || session.cluster().caller().administrator();
        List<Partition> partitions = config.partitions().stream()
                .filter(partition -> name == null
                        ? hiddenToo || !partition.hidden()
                        : partition.name().equals(name))
                .toList();
        if (partitions.isEmpty() && name == null) session.nothingToShow("No partitions in the system");
        else if (partitions.isEmpty()) session.notFound("Partition " + name);
        if (session.json) session.document().partitions(partitions);
        else session.print(partitions.stream().map(partition -> stanza(partition, config)));
    }

    private static Stanza stanza(Partition partition, ClusterConfig config) {
        Set<String> members = Set.copyOf(partition.nodes());
        List<NodeConfig> nodes = config.nodes().stream()
                .filter(node -> members.contains(node.name()))
                .toList();
        Admittance who = partition.admittance();
        return new Stanza()
                .line("PartitionName", partition.name())
                .line("AllowGroups", listOrAll(who.allowGroups()))
                .andText(admitted("Accounts", who.allowAccounts(), who.denyAccounts()))
                .andText(admitted("Qos", who.allowQos(), who.denyQos()))
                .line("AllocNodes", "ALL")
                .and("Default", yesOrNo(partition.isDefault()))
                .and("QoS", Objects.toString(partition.qos(), "N/A"))
                .line("DefaultTime", Objects.toString(partition.defaultTime(), "NONE"))
                .and("DisableRootJobs", yesOrNo(partition.admittance().refusesRoot(config.access())))
                .and("ExclusiveUser", yesOrNo(partition.exclusiveUser()))
                .andText("ExclusiveTopo=NO")
                .and("GraceTime", partition.graceTime().toSeconds())
                .and("Hidden", yesOrNo(partition.hidden()))
                .line(
                        "MaxNodes",
                        partition.maxNodes() == Partition.UNLIMITED_NODES
                                ? UNLIMITED
                                : Integer.toString(partition.maxNodes()))
                .and("MaxTime", partition.maxTime())
                .and("MinNodes", partition.minNodes())
                .andText("LLN=NO MaxCPUsPerNode=UNLIMITED MaxCPUsPerSocket=UNLIMITED")
                .line("Nodes", Stanza.hostsOrNull(partition.nodes()))
                .line("PriorityJobFactor", partition.priorityJobFactor())
                .and("PriorityTier", partition.priorityTier())
                .and("RootOnly", yesOrNo(who.rootOnly()))
                .andText("ReqResv=NO")
                .and("OverSubscribe", partition.sharing())
                .text("OverTimeLimit=NONE")
                .and("PreemptMode", config.preemption().describe(partition))
                .line("State", partition.state())
                .and("TotalCPUs", nodes.stream().mapToLong(NodeConfig::cpus).sum())
                .and("TotalNodes", nodes.size())
                .and("SelectTypeParameters", "NONE")
                .line(
                        "JobDefaults",
                        partition.defaultCpusPerGpu() == 0 ? null : "DefCpuPerGPU=" + partition.defaultCpusPerGpu())
                .line(memoryKey("Def", partition.defaultMemory()), memoryValue(partition.defaultMemory()))
                .and(memoryKey("Max", partition.maxMemory()), memoryValue(partition.maxMemory()))
                .line("TRES", nodes.isEmpty() ? null : Tres.ofNodes(nodes))
                .lineIfSet(
                        "TRESBillingWeights",
                        partition.billingWeights().isEmpty() ? null : partition.billingWeightsText());
    }

    private static String admitted(String what, List<String> allowed, List<String> denied) {
        return allowed.isEmpty() && !denied.isEmpty()
                ? "Deny" + what + "=" + String.join(",", denied)
                : "Allow" + what + "=" + listOrAll(allowed);
    }

    private static String listOrAll(List<String> names) {
        return names.isEmpty() ? "ALL" : String.join(",", names);
    }

    /** Such as DefMemPerCPU. */
    static String memoryKey(String prefix, @Nullable Memory memory) {
        return prefix + "MemPer"
                + (memory == null || memory.scope() == Memory.Scope.NODE
                        ? "Node"
                        : memory.scope().name());
    }

    static String memoryValue(@Nullable Memory memory) {
        return memory == null || memory.mib() == 0 ? UNLIMITED : Long.toString(memory.mib());
    }

    private static String yesOrNo(boolean yes) {
        return yes ? "YES" : "NO";
    }

    /** The nodes that run on a host, which is the caller's unless one is named. */
    static void aliases(Session session, @Nullable String host) {
        String wanted = host == null ? session.context.invocation().host() : host;
        List<String> names = session.cluster().config().nodes().stream()
                .filter(node -> node.hostname().equals(wanted))
                .map(NodeConfig::name)
                .toList();
        if (!names.isEmpty()) session.println(String.join(" ", names));
    }
}
