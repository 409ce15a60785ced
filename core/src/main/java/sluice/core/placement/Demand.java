package sluice.core.placement;

import java.util.Collections;
import java.util.List;
import java.util.Set;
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
 * @param tasksPerNode the fewest that a node must be able to take to be of use
 * @param pooled the resources counted over the whole job, as by --gpus; every node gets at least one of the first
 */
record Demand(
        Resources asked,
        boolean exclusive,
        int minNodes,
        int maxNodes,
        int tasks,
        int tasksPerNode,
        List<Gres> pooled,
        long pooledCount,
        Set<String> required,
        Set<String> excluded) {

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
        long pooledCount = 0;
        for (Gres each : pooled) pooledCount += each.count();
        if (!pooled.isEmpty()) most = Math.min(most, pooledCount);
        int least = Math.max(
                Math.max(1, partition.minNodes()),
                Math.max(asked.minNodes(), asked.requiredNodes().size()));
        boolean whole = partition.exclusive() || config.wholeNodes();
        return new Demand(
                asked,
                whole || asked.sharing() == Resources.Sharing.EXCLUSIVE,
                least,
                (int) Math.max(least, most),
                tasks,
                tasks > 0
                        ? Math.clamp(asked.tasksPerNode(), 1, tasks)
                        : asked.withGres(gres.withPerJob(List.of())).tasksOn(1),
                pooled,
                pooledCount,
                Set.copyOf(asked.requiredNodes()),
                Set.copyOf(asked.excludedNodes()));
    }

    /** Whether it wants more nodes than it needs, if they are there. */
    boolean greedy() {
        return asked.maxNodes() > asked.minNodes() || (asked.spread() && tasks > 0);
    }

    /** It cannot do with fewer of these nodes. */
    int fewestNodes(NodeGroup group) {
        return (int) Math.max(minNodes, Math.ceilDiv(tasks, mostTasksOnOneOf(group)));
    }

    /** What each node must have, if it gets no more than so many of the group. */
    Need need(NodeGroup group, int nodes) {
        long elsewhere = (Math.clamp(group.size(), 1, nodes) - 1) * mostTasksOnOneOf(group);
        int taskCount = (int) Math.max(isArbitrary() ? 1 : tasksPerNode, tasks - elsewhere);
        long gpus = GresRequest.gpus(gresFor(taskCount, List.of()));
        if (pooledCount > 0 && GresRequest.gpus(pooled) == pooledCount)
            gpus = Math.max(gpus, nodes == 1 ? pooledCount : 1);
        long cpus = Math.min(cpusFor(taskCount, gpus), group.mostCpus() + 1);
        Memory memory = asked.memory();
        long memoryMiB = memory != null && memory.mib() == 0
                ? group.leastMemoryMiB()
                : memoryMiB(group.mostMemoryMiB(), cpus, gpus);
        return new Need(cpus, memoryMiB, gpus, exclusive);
    }

    /** Null if the room is of no use. */
    @Nullable
    Offer offer(NodeTable table, int position, Room room) {
        int capacity = suits(room.node()) ? capacity(room) : 0;
        if (capacity == 0) return null;
        long fromPool = 0;
        for (Gres kind : pooled) fromPool += room.free(kind);
        boolean named = required.contains(room.node().name());
        return new Offer(position, table.configuredAt(position), room, capacity, fromPool, named);
    }

    private boolean isArbitrary() {
        return asked.distribution() instanceof Distribution.Arbitrary;
    }

    private long mostTasksOnOneOf(NodeGroup group) {
        return Math.max(1, asked.overcommit() ? tasks : group.mostCpus() / asked.taskCpus());
    }

    /** The most tasks that this room can take. */
    private int capacity(Room room) {
        int least = asked.distribution() instanceof Distribution.Arbitrary(List<String> nodes)
                ? Math.max(1, Collections.frequency(nodes, room.node().name()))
                : tasksPerNode;
        if ((exclusive && !room.isVacant()) || !holds(room, least)) return 0;
        if (tasks == 0 || asked.tasksPerNode() > 0 || isArbitrary()) return least;
        int most = (int) (asked.overcommit() ? tasks : Math.min(tasks, room.cpus() / asked.taskCpus()));
        if (most == least || holds(room, most)) return most;
        int fits = least;
        for (int tooMany = most; tooMany - fits > 1; ) {
            int middle = (fits + tooMany) >>> 1;
            if (holds(room, middle)) fits = middle;
            else tooMany = middle;
        }
        return fits;
    }

    private boolean holds(Room room, int taskCount) {
        if (exclusive || !asked.gres().isEmpty() || asked.gres().tasksPerGpu() > 0)
            return share(room, taskCount, poolSample(room)) != null;
        long cpus = cpusFor(taskCount, 0);
        return cpus <= room.cpus() && memoryMiB(room.node().usableMemoryMiB(), cpus, 0) <= room.memoryMiB();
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
        List<Gres> needs = gresFor(taskCount, fromPool);
        long gpus = GresRequest.gpus(needs);
        long cpus = cpusFor(taskCount, gpus);
        if (cpus > room.cpus()) return null;
        long memoryMiB = memoryMiB(node.usableMemoryMiB(), cpus, gpus);
        List<GresShare> picked = memoryMiB > room.memoryMiB() ? null : room.pick(needs);
        if (picked == null) return null;
        if (!exclusive) return new NodeShare(node.name(), taskCount, (int) cpus, memoryMiB, picked);
        // A suspended job may still hold some of a vacant node.
        long allMemoryMiB = Math.min(
                room.memoryMiB(), memoryMiB(node.usableMemoryMiB(), node.usableCpus(), GresRequest.gpus(node.gres())));
        return new NodeShare(node.name(), taskCount, node.usableCpus(), allMemoryMiB, room.pickAll());
    }

    private List<Gres> gresFor(int taskCount, List<Gres> fromPool) {
        GresRequest gres = asked.gres();
        if (gres.tasksPerGpu() > 0) return gres.withPerJob(gpusFor(taskCount)).total(1, taskCount);
        if (fromPool.isEmpty() && gres.perTask().isEmpty() && gres.perNode().size() <= 1) return gres.perNode();
        return gres.withPerJob(fromPool).total(1, taskCount);
    }

    private long cpusFor(int taskCount, long gpus) {
        long cpus = (long) (asked.overcommit() ? 1 : taskCount) * asked.taskCpus();
        return Math.max(
                cpus, Math.max(asked.minCpusPerNode(), gpus * asked.gres().cpusPerGpu()));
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

    private long memoryMiB(long nodeMiB, long cpus, long gpus) {
        Memory memory = asked.memory();
        if (memory == null) return 0;
        if (memory.mib() == 0) return nodeMiB;
        // Above the node's size the exact figure is of no interest, and the product could overflow.
        long each = Math.min(memory.mib(), nodeMiB + 1);
        return switch (memory.scope()) {
            case NODE -> each;
            case CPU -> each * cpus;
            case GPU -> each * gpus;
        };
    }

    /** Whether the node's fixed traits, its features aside, would do. */
    private boolean suits(NodeConfig node) {
        Resources.Processors processors = asked.processors();
        return node.tmpDiskMiB() >= asked.tmpDiskMiB()
                && node.sockets() >= processors.sockets()
                && node.coresPerSocket() >= processors.coresPerSocket()
                && node.threadsPerCore() >= processors.threadsPerCore()
                && !excluded.contains(node.name());
    }
}
