package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.gres.Gres;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.size.Sizes;
import sluice.model.text.Digits;
import sluice.model.text.Text;

/**
 * What a NodeName line says, on top of the DEFAULT lines before it. A count of 0 was not given.
 *
 * @param sockets on each board
 * @param state in upper case
 */
@RecordBuilder
record NodeLine(
        List<String> hostnames,
        List<String> addresses,
        int cpus,
        int boards,
        int sockets,
        int coresPerSocket,
        int threadsPerCore,
        long memoryMiB,
        long tmpDiskMiB,
        int weight,
        List<String> features,
        List<Gres> gres,
        int systemCores,
        long systemMemoryMiB,
        String state,
        @Nullable String reason)
        implements NodeLineBuilder.With {
    static final int MAX_CPUS = 65_533;
    private static final Pattern NAME = Pattern.compile("[^=/]+");
    static final String NOT_CONSUMED = ":no_consume";

    private static final Set<String> IN_SERVICE = Set.of("UNKNOWN", "IDLE", "UP", "CLOUD");
    private static final Set<String> OUT_OF_SERVICE = Set.of("DOWN", "DRAIN", "DRAINED", "FAIL", "FAILING", "FUTURE");

    static final NodeLine DEFAULTS =
            new NodeLine(List.of(), List.of(), 0, 1, 0, 1, 1, 1, 0, 1, List.of(), List.of(), 0, 0, "UNKNOWN", null);

    static final KeyTable<NodeLine> TABLE = new KeyTable<NodeLine>("a key of a node")
            .honour("Boards", (n, v) -> n.withBoards(count(v)))
            .honour("CoresPerSocket", (n, v) -> n.withCoresPerSocket(count(v)))
            .honour("CPUs", (n, v) -> n.withCpus(count(v)))
            .honour("Feature", (n, v) -> n.withFeatures(Text.split(v, ',')))
            .honour("Features", (n, v) -> n.withFeatures(Text.split(v, ',')))
            .honour("Gres", (n, v) -> n.withGres(gres(v)))
            .honour("NodeAddr", (n, v) -> n.withAddresses(HostList.expand(v)))
            .honour("NodeHostname", (n, v) -> n.withHostnames(HostList.expand(v)))
            .honour("Procs", (n, v) -> n.withCpus(count(v)))
            .honour("RealMemory", (n, v) -> n.withMemoryMiB(Sizes.parseMiB(v)))
            .honour("Reason", NodeLine::withReason)
            .honour("Sockets", (n, v) -> n.withSockets(count(v)))
            .honour("SocketsPerBoard", (n, v) -> n.withSockets(count(v)))
            .honour("State", (n, v) -> n.withState(state(v)))
            .honour("CoreSpecCount", (n, v) -> n.withSystemCores(Values.number(v, 0, MAX_CPUS)))
            .honour("MemSpecLimit", (n, v) -> n.withSystemMemoryMiB(Sizes.parseMiB(v)))
            .honour("ThreadsPerCore", (n, v) -> n.withThreadsPerCore(count(v)))
            .honour("TmpDisk", (n, v) -> n.withTmpDiskMiB(Sizes.parseMiB(v)))
            .honour("Weight", (n, v) -> n.withWeight(weight(v)))
            .needless("BcastAddr Port")
            .alwaysUnsupported("CpuSpecList")
            .unsupported("CpuBind Parameters RestrictedCoresPerGPU Topology TRESWeights");

    /** One node for each name. A CPU count that fits no level of the hardware gives way to the hardware's, as in Slurm. */
    List<NodeConfig> nodes(List<String> names, Findings findings) {
        int threadsPerSocket = product(coresPerSocket, threadsPerCore);
        int allSockets = sockets > 0 ? product(boards, sockets) : Math.max(boards, cpus / threadsPerSocket);
        int threads = product(allSockets, threadsPerSocket);
        boolean fits = cpus == allSockets || cpus == allSockets * coresPerSocket || cpus == threads;
        if (cpus > 0 && !fits) {
            findings.warn(
                    "CPUs=" + cpus + " is not the number of sockets, cores or threads, so " + threads + " is used.",
                    "Check Sockets, CoresPerSocket and ThreadsPerCore.");
        }
        if (systemCores >= allSockets * coresPerSocket
                || systemCores >= (fits ? cpus : threads)
                || (systemMemoryMiB > 0 && systemMemoryMiB >= memoryMiB)) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "CoreSpecCount or MemSpecLimit leaves nothing for jobs.",
                    "Keep less than the node has.");
        }
        var nodes = new ArrayList<NodeConfig>();
        for (int i = 0; i < names.size(); i++) {
            if (!NAME.matcher(names.get(i)).matches())
                throw Values.notOneOf(names.get(i), "a node's name, without = or /");
            String hostname = pick("NodeHostname", hostnames, i, names.get(i));
            nodes.add(new NodeConfig(
                    names.get(i),
                    hostname,
                    pick("NodeAddr", addresses, i, hostname),
                    fits ? cpus : threads,
                    allSockets,
                    coresPerSocket,
                    threadsPerCore,
                    memoryMiB,
                    tmpDiskMiB,
                    weight,
                    new LinkedHashSet<>(features),
                    gres,
                    drainReason(),
                    presence(),
                    List.of(),
                    systemCores,
                    systemMemoryMiB));
        }
        return nodes;
    }

    @Nullable
    String drainReason() {
        if (IN_SERVICE.contains(state)) return null;
        return reason != null ? reason : "State=" + state + " in slurm.conf";
    }

    private NodeConfig.Presence presence() {
        return switch (state) {
            case "CLOUD" -> NodeConfig.Presence.CLOUD;
            case "FUTURE" -> NodeConfig.Presence.FUTURE;
            default -> NodeConfig.Presence.NORMAL;
        };
    }

    /** The list gives one value for all nodes, or one for each. */
    private static String pick(String key, List<String> values, int index, String otherwise) {
        if (values.size() <= 1) return values.isEmpty() ? otherwise : values.getFirst();
        if (index < values.size()) return values.get(index);
        throw new Refused(
                Code.BAD_VALUE,
                key + " lists only " + values.size() + " names, fewer than NodeName.",
                "Give one for each node, or a single one for all.");
    }

    private static int count(String value) {
        return Values.number(value, 1, MAX_CPUS);
    }

    private static int product(int a, int b) {
        if ((long) a * b <= MAX_CPUS) return a * b;
        throw new Refused(
                Code.OVER_LIMIT,
                "The node is over the limit of " + MAX_CPUS + " CPUs.",
                "Check Boards, Sockets, CoresPerSocket and ThreadsPerCore.");
    }

    /** Slurm's weights go up to 2^32; the heaviest half of them all count as the heaviest. */
    private static int weight(String value) {
        return Digits.value(value) > Integer.MAX_VALUE ? Integer.MAX_VALUE : Values.number(value);
    }

    private static List<Gres> gres(String value) {
        // What slurmd -C prints has each resource's sockets after it, as in gpu:2(S:0-1).
        List<Gres> gres =
                Gres.parseList(value.replaceAll("\\(S:[\\d,-]*\\)", "").replace(NOT_CONSUMED, ""));
        return gres.stream().filter(resource -> resource.count() > 0).toList();
    }

    private static String state(String value) {
        String state = value.toUpperCase(Locale.ROOT);
        if (IN_SERVICE.contains(state) || OUT_OF_SERVICE.contains(state)) return state;
        throw Values.notOneOf(value, "UNKNOWN, DOWN, DRAIN, FAIL, FAILING, FUTURE or CLOUD");
    }
}
