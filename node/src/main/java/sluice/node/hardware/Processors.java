package sluice.node.hardware;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sluice.model.array.IndexSet;

/** The CPUs that this process may use. Threads of one core lie together, as do cores of one memory domain and socket. */
public record Processors(List<Cpu> cpus) {
    private static final String CPUS = "/sys/devices/system/cpu";
    private static final String DOMAINS = "/sys/devices/system/node";

    /**
     * One hardware thread.
     *
     * @param core the id of its core's first thread
     * @param domain its NUMA node, or without any its socket
     */
    public record Cpu(int id, int core, int socket, int domain) {}

    public static Processors detect(SystemFiles files) {
        IndexSet allowed = list(files, "/proc/self/status", "Cpus_allowed_list:");
        IndexSet online = list(files, CPUS + "/online", "");
        if (allowed.isEmpty()) allowed = online;
        else if (!online.isEmpty()) allowed = allowed.intersect(online);
        Map<Integer, Integer> domains = new HashMap<>();
        for (long domain : files.numbered(DOMAINS, "node")) {
            list(files, DOMAINS + "/node" + domain + "/cpulist", "").stream()
                    .forEach(id -> domains.put(id, (int) domain));
        }
        return new Processors(allowed.stream()
                .mapToObj(id -> {
                    String topology = CPUS + "/cpu" + id + "/topology/";
                    IndexSet threads = list(files, topology + "thread_siblings_list", "");
                    int socket = (int) Math.max(0, files.number(topology + "physical_package_id", ""));
                    return new Cpu(
                            id, threads.isEmpty() ? id : threads.first(), socket, domains.getOrDefault(id, socket));
                })
                .sorted(Comparator.comparingInt(Cpu::socket)
                        .thenComparingInt(Cpu::domain)
                        .thenComparingInt(Cpu::core)
                        .thenComparingInt(Cpu::id))
                .toList());
    }

    private static IndexSet list(SystemFiles files, String path, String label) {
        return files.field(path, label)
                .filter(text -> !text.isEmpty())
                .map(IndexSet::parse)
                .orElse(IndexSet.EMPTY);
    }
}
