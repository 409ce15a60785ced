package sluice.app.machine;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Predicate;
import sluice.model.config.NodeConfig;
import sluice.model.text.Digits;
import sluice.model.text.Text;
import sluice.node.hardware.Gpus;
import sluice.node.hardware.SystemFiles;

/** This machine as a node. */
public final class Machine {
    private static final int KIB_PER_MIB = 1024;
    private static final long BYTES_PER_MIB = 1 << 20;

    private final SystemFiles files;
    private final int cpus;

    Machine(Path root, int cpus) {
        this.files = new SystemFiles(root);
        this.cpus = cpus;
    }

    /** The JVM's count of processors already heeds the affinity mask and the cgroup's quota. */
    public static Machine here() {
        return new Machine(Path.of("/"), Runtime.getRuntime().availableProcessors());
    }

    public NodeConfig detect() {
        return NodeConfig.local(resolvableName(), cpus, memoryMiB())
                .withTmpDiskMiB(files.capacityBytes("/tmp") / BYTES_PER_MIB)
                .withGres(Gpus.asGres(Gpus.detect(files)));
    }

    /** Whether a configured node is this machine, by a loopback address or by name. Nothing is looked up. */
    public Predicate<NodeConfig> hosts() {
        String hostname = hostname();
        return node ->
                node.isLoopback() || isSameHost(node.hostname(), hostname) || isSameHost(node.address(), hostname);
    }

    /**
     * Tasks meet at the first name of SLURM_NODELIST, so it has to resolve. DNS is not asked: it may take long, and an answer
     * that changed would rename the node under its jobs.
     */
    private String resolvableName() {
        String name = shortName();
        boolean listed = hasWord("/etc/hosts", "", name) || hasWord("/etc/nsswitch.conf", "hosts:", "myhostname");
        return listed ? name : "localhost";
    }

    private boolean hasWord(String file, String lineStart, String word) {
        return files.lines(file).stream()
                .filter(line -> line.startsWith(lineStart))
                .flatMap(line -> Arrays.stream(line.replaceFirst("#.*", "").split("\\s+", -1)))
                .anyMatch(word::equalsIgnoreCase);
    }

    public String shortName() {
        return withoutDomain(hostname());
    }

    public String hostname() {
        return files.firstLine("/proc/sys/kernel/hostname")
                .filter(name -> !name.isEmpty())
                .orElse("localhost");
    }

    private static boolean isSameHost(String one, String other) {
        return one.equalsIgnoreCase(other)
                || one.equalsIgnoreCase(withoutDomain(other))
                || other.equalsIgnoreCase(withoutDomain(one));
    }

    private static String withoutDomain(String host) {
        int dot = host.indexOf('.');
        return dot > 0 ? host.substring(0, dot) : host;
    }

    /** What is installed, or less if our cgroup or one above it has a limit. */
    private long memoryMiB() {
        long memoryMiB = files.number("/proc/meminfo", "MemTotal:") / KIB_PER_MIB;
        for (String membership : files.lines("/proc/self/cgroup")) {
            String[] idControllersPath = membership.split(":", 3);
            if (idControllersPath.length < 3) continue;
            String path = idControllersPath[2];
            if (idControllersPath[1].isEmpty()) {
                memoryMiB = Math.min(memoryMiB, leastLimitMiB("/sys/fs/cgroup", path, "memory.max"));
            } else if (Text.split(idControllersPath[1], ',').contains("memory")) {
                memoryMiB = Math.min(memoryMiB, leastLimitMiB("/sys/fs/cgroup/memory", path, "memory.limit_in_bytes"));
            }
        }
        return Math.max(1, memoryMiB);
    }

    private long leastLimitMiB(String mount, String cgroup, String file) {
        long bytes = files.number(mount + cgroup + "/" + file, "");
        long limitMiB = bytes == Digits.NOT_A_NUMBER ? Long.MAX_VALUE : bytes / BYTES_PER_MIB;
        int slash = cgroup.lastIndexOf('/');
        return slash < 0 ? limitMiB : Math.min(limitMiB, leastLimitMiB(mount, cgroup.substring(0, slash), file));
    }
}
