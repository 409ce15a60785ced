package sluice.model.node;

import java.util.ArrayList;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Gres;

/** Holds what a node has detected against what its NodeName line claims. */
public final class Hardware {
    /** Kernels and firmware keep a little more or less for themselves from one boot to the next. */
    private static final int TOLERATED_MEMORY_PERCENT = 90;

    private static final int MAX_CPUS = 65_533;
    private static final long MAX_MEMORY_MIB = 1L << 40;
    private static final int MAX_LIST_LENGTH = 1_000;
    private static final long MAX_GPUS = 4_096;
    private static final Pattern WORD = Pattern.compile("\\p{Graph}{1,255}");

    private Hardware() {}

    /**
     * Only what an agent can detect. The rest is for administrators to say: with features or a weight of its own choosing,
     * a node could enter a partition, and draw its users' jobs.
     */
    public static NodeConfig detectable(String name, NodeConfig reported) {
        return NodeConfig.local(name, reported.cpus(), reported.memoryMiB())
                .with()
                .hostname(reported.hostname())
                .address(reported.address())
                .sockets(reported.sockets())
                .coresPerSocket(reported.coresPerSocket())
                .threadsPerCore(reported.threadsPerCore())
                .tmpDiskMiB(reported.tmpDiskMiB())
                .gres(reported.gres())
                .build();
    }

    /** Whether a machine could be like this. An agent's word is not taken unchecked. */
    public static boolean isPlausible(NodeConfig node) {
        return IntStream.of(node.cpus(), node.sockets(), node.coresPerSocket(), node.threadsPerCore())
                        .allMatch(count -> count >= 1 && count <= MAX_CPUS)
                && node.memoryMiB() >= 1
                && node.memoryMiB() <= MAX_MEMORY_MIB
                && node.tmpDiskMiB() >= 0
                && node.gres().size() <= MAX_LIST_LENGTH
                && node.gres().stream()
                        .allMatch(gres -> gres.count() > 0 && (!gres.isGpu() || gres.count() <= MAX_GPUS))
                && Stream.concat(
                                Stream.of(node.hostname(), node.address()),
                                node.gres().stream().map(Gres::toString))
                        .allMatch(WORD.asMatchPredicate());
    }

    /** Why the node cannot run the jobs that it would be given; null if it can. It opens with Slurm's words. */
    public static @Nullable String shortfall(NodeConfig claimed, NodeConfig detected) {
        var lacks = new ArrayList<String>();
        if (detected.cpus() < claimed.cpus()) lacks.add(lack("Low CPUs", detected.cpus(), claimed.cpus(), ""));
        if (detected.memoryMiB() * 100.0 < (double) claimed.memoryMiB() * TOLERATED_MEMORY_PERCENT)
            lacks.add(lack("Low RealMemory", detected.memoryMiB(), claimed.memoryMiB(), " MiB"));
        if (gpus(detected) < gpus(claimed))
            lacks.add(lack("gres/gpu count reported lower than configured", gpus(detected), gpus(claimed), ""));
        return lacks.isEmpty() ? null : String.join("; ", lacks);
    }

    /** What its administrator should hear about a node that has less than is claimed; null if it has it all. */
    public static @Nullable String warning(NodeConfig claimed, NodeConfig detected) {
        String shortfall = shortfall(claimed, detected);
        if (shortfall != null) {
            return "Node " + claimed.name() + " has less than is configured: " + shortfall
                    + ". Correct its NodeName line, and run scontrol reconfigure.";
        }
        if (detected.memoryMiB() >= claimed.memoryMiB()) return null;
        return "Node %s has %d MiB of memory, a little less than its RealMemory=%d. It runs jobs all the same."
                .formatted(claimed.name(), detected.memoryMiB(), claimed.memoryMiB());
    }

    private static String lack(String what, long detected, long claimed, String unit) {
        return what + " (detected " + detected + unit + ", configured " + claimed + unit + ")";
    }

    private static long gpus(NodeConfig node) {
        return node.gres().stream().filter(Gres::isGpu).mapToLong(Gres::count).sum();
    }
}
