package sluice.model.resource;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.feature.Constraint;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.size.Memory;

/**
 * What a job or a step asks for. A count of 0 means that it was not given.
 *
 * @param maxNodes equal to {@code minNodes} unless a range was given
 * @param nodeCounts if not empty, the only counts in that range that it takes, largest first
 * @param memory null if none was asked for; 0 MiB a node means all that the node has
 * @param preferred --prefer: tried in place of {@code constraint} first
 * @param spread --spread-job: as many nodes as it can use
 */
@RecordBuilder
public record Resources(
        int minNodes,
        int maxNodes,
        List<Integer> nodeCounts,
        int tasks,
        int tasksPerNode,
        int cpusPerTask,
        int minCpusPerNode,
        @Nullable Memory memory,
        long tmpDiskMiB,
        GresRequest gres,
        List<Licence> licences,
        @Nullable Constraint constraint,
        @Nullable Constraint preferred,
        Processors processors,
        List<String> requiredNodes,
        List<String> excludedNodes,
        Sharing sharing,
        boolean overcommit,
        boolean contiguous,
        boolean spread,
        Switches switches,
        Distribution distribution)
        implements ResourcesBuilder.With {

    public static final Resources NONE = new Resources(
            0,
            0,
            List.of(),
            0,
            0,
            0,
            0,
            null,
            0,
            GresRequest.NONE,
            List.of(),
            null,
            null,
            Processors.ANY,
            List.of(),
            List.of(),
            Sharing.DEFAULT,
            false,
            false,
            false,
            Switches.ANY,
            Distribution.DEFAULT);

    public enum Sharing {
        DEFAULT,
        /** --oversubscribe: willing to share its CPUs, which no partition asks of it. */
        OVERSUBSCRIBE,
        EXCLUSIVE,
        /** --exclusive=user: only with jobs of the same owner. */
        SAME_USER
    }

    /** The least sockets, cores a socket and threads a core that a node must have. */
    public record Processors(int sockets, int coresPerSocket, int threadsPerCore) {
        public static final Processors ANY = new Processors(0, 0, 0);
    }

    /** The CPUs that each task takes, those that come with its own GPUs included. */
    public int taskCpus() {
        if (cpusPerTask > 0) return cpusPerTask;
        return Math.clamp(gres.cpusPerGpu() * GresRequest.gpus(gres.perTask()), 1, Integer.MAX_VALUE);
    }

    /** How many tasks it has on so many nodes. */
    public int tasksOn(int nodes) {
        if (tasks > 0) return tasks;
        long count = nodes;
        long gpusPerTask = GresRequest.gpus(gres.perTask());
        long gpus = GresRequest.gpus(gres.perJob()) + nodes * GresRequest.gpus(gres.perNode());
        if (tasksPerNode > 0) count = (long) nodes * tasksPerNode;
        else if (gres.tasksPerGpu() > 0) count = gpus * gres.tasksPerGpu();
        else if (gpusPerTask > 0 && gpus > 0) count = gpus / gpusPerTask;
        return Math.clamp(count, 1, Integer.MAX_VALUE);
    }

    /** The least that it takes on so many nodes. */
    public Totals least(int nodes) {
        int taskCount = tasksOn(nodes);
        List<Gres> allGres = gres.total(nodes, taskCount);
        long gpus = GresRequest.gpus(allGres);
        long cpus = (long) (overcommit ? nodes : taskCount) * taskCpus();
        cpus = Math.max(cpus, Math.max((long) nodes * minCpusPerNode, gpus * gres.cpusPerGpu()));
        long memoryMiB = memory == null
                ? 0
                : memory.mib()
                        * switch (memory.scope()) {
                            case NODE -> nodes;
                            case CPU -> cpus;
                            case GPU -> gpus;
                        };
        return new Totals(nodes, taskCount, cpus, memoryMiB, allGres);
    }
}
