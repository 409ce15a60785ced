package sluice.core.placement;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.gres.Gres;
import sluice.model.resource.Distribution;
import sluice.model.resource.GresRequest;
import sluice.model.resource.GresShare;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;

/**
 * A request, worked out for one partition.
 *
 * @param tasks 0 if their number follows from the nodes
 * @param pooled the resources counted over the whole job, as by --gpus; every node gets at least one of the first
 */
record Demand(Resources asked, Resources.Sharing sharing, int minNodes, int maxNodes, int tasks, List<Gres> pooled) {

    static Demand of(Resources asked, Partition partition, ClusterConfig config) {
        GresRequest gres = asked.gres();
        long pooledGpus = GresRequest.gpus(gres.perJob());
        long gpusPerTask = GresRequest.gpus(gres.perTask());
        boolean tasksFollowGpus =
                pooledGpus > 0 && asked.tasksPerNode() == 0 && (gpusPerTask > 0 || gres.tasksPerGpu() > 0);
        int tasks = tasksFollowGpus ? asked.tasksOn(0) : asked.tasks();
        if (asked.distribution() instanceof Distribution.Arbitrary(List<String> nodes)) tasks = nodes.size();
        // Where each task has a fixed part of the GPUs, they follow the tasks and need no pool.
        List<Gres> pooled = gpusPerTask > 0 || gres.tasksPerGpu() > 0
                ? gres.perJob().stream().filter(each -> !each.isGpu()).toList()
                : gres.perJob();
        long most = asked.maxNodes() > 0 ? Math.min(asked.maxNodes(), partition.maxNodes()) : partition.maxNodes();
        if (tasks > 0) most = Math.min(most, tasks);
        if (!pooled.isEmpty())
            most = Math.min(most, pooled.stream().mapToLong(Gres::count).sum());
        int least = Math.max(
                Math.max(1, partition.minNodes()),
                Math.max(asked.minNodes(), asked.requiredNodes().size()));
        boolean whole = partition.exclusive() || config.wholeNodes();
        return new Demand(
                asked,
                whole ? Resources.Sharing.EXCLUSIVE : asked.sharing(),
                least,
                (int) Math.max(least, most),
                tasks,
                pooled);
    }

    /** Whether it wants more nodes than it needs, if they are there. */
    boolean greedy() {
        return asked.maxNodes() > asked.minNodes() || (asked.spread() && tasks > 0);
    }

    /** The fewest tasks that a node must be able to take to be of use. */
    int leastTasksOn(String node) {
        if (asked.distribution() instanceof Distribution.Arbitrary(List<String> nodes)) {
            return Math.max(1, Collections.frequency(nodes, node));
        }
        if (tasks > 0) return Math.clamp(asked.tasksPerNode(), 1, tasks);
        return asked.withGres(asked.gres().withPerJob(List.of())).tasksOn(1);
    }

    /** The most tasks that this room can take; 0 if it is of no use. */
    int capacity(Room room) {
        int least = leastTasksOn(room.node().name());
        if (!room.admits(sharing) || room.cpus() < 1 || share(room, least, poolSample(room)) == null) return 0;
        if (tasks == 0 || asked.tasksPerNode() > 0 || asked.distribution() instanceof Distribution.Arbitrary)
            return least;
        int fits = least;
        int tooMany =
                (int) Math.min(Integer.MAX_VALUE, 1L + (asked.overcommit() ? tasks : Math.min(tasks, room.cpus())));
        while (tooMany - fits > 1) {
            int middle = (fits + tooMany) >>> 1;
            if (share(room, middle, poolSample(room)) == null) tooMany = middle;
            else fits = middle;
        }
        return fits;
    }

    /** One of the pooled resources that the room has, since every node of the job must contribute. */
    private List<Gres> poolSample(Room room) {
        if (pooled.isEmpty()) return List.of();
        Gres kind =
                pooled.stream().filter(each -> room.free(each) > 0).findFirst().orElse(pooled.getFirst());
        return List.of(new Gres(kind.name(), kind.type(), 1));
    }

    /** What so many tasks, and this part of the pool, take of the room; null if it has too little. */
    @Nullable
    NodeShare share(Room room, int taskCount, List<Gres> fromPool) {
        NodeConfig node = room.node();
        GresRequest gres = asked.gres();
        List<Gres> needs = gres.withPerJob(gres.tasksPerGpu() > 0 ? gpusFor(taskCount) : fromPool)
                .total(1, taskCount);
        List<GresShare> picked = room.pick(needs);
        long gpus = GresRequest.gpus(needs);
        long cpus = (long) (asked.overcommit() ? 1 : taskCount) * asked.taskCpus();
        cpus = Math.max(cpus, Math.max(asked.minCpusPerNode(), gpus * gres.cpusPerGpu()));
        if (picked == null || cpus > room.cpus()) return null;
        long memoryMiB = memoryMiB(node, cpus, gpus);
        if (memoryMiB > room.memoryMiB()) return null;
        if (sharing != Resources.Sharing.EXCLUSIVE)
            return new NodeShare(node.name(), taskCount, (int) cpus, memoryMiB, picked);
        long wholeMemoryMiB = Math.min(node.memoryMiB(), memoryMiB(node, node.cpus(), GresRequest.gpus(node.gres())));
        List<GresShare> allGres = room.pick(node.gres());
        return allGres == null ? null : new NodeShare(node.name(), taskCount, node.cpus(), wholeMemoryMiB, allGres);
    }

    private List<Gres> gpusFor(int taskCount) {
        String type = asked.gres()
                .all()
                .filter(Gres::isGpu)
                .findFirst()
                .map(Gres::type)
                .orElse(null);
        return List.of(
                new Gres(Gres.GPU, type, Math.ceilDiv(taskCount, asked.gres().tasksPerGpu())));
    }

    private long memoryMiB(NodeConfig node, long cpus, long gpus) {
        Memory memory = asked.memory();
        if (memory == null) return 0;
        if (memory.mib() == 0) return node.memoryMiB();
        // Above the node's size the exact figure is of no interest, and the product could overflow.
        long each = Math.min(memory.mib(), node.memoryMiB() + 1);
        return switch (memory.scope()) {
            case NODE -> each;
            case CPU -> each * cpus;
            case GPU -> each * gpus;
        };
    }

    /** Whether the node's fixed traits, its features aside, would do. */
    boolean suits(NodeConfig node) {
        Resources.Processors processors = asked.processors();
        return node.tmpDiskMiB() >= asked.tmpDiskMiB()
                && node.sockets() >= processors.sockets()
                && node.coresPerSocket() >= processors.coresPerSocket()
                && node.threadsPerCore() >= processors.threadsPerCore()
                && !asked.excludedNodes().contains(node.name());
    }
}
