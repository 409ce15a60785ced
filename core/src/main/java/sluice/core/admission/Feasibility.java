package sluice.core.admission;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.layout.StepLayout;
import sluice.core.lifecycle.Refusals;
import sluice.core.placement.NodeTable;
import sluice.core.placement.Placement;
import sluice.core.placement.Supply;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.feature.Constraint;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.Allocation;
import sluice.model.resource.Distribution;
import sluice.model.resource.GresRequest;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.resource.Totals;
import sluice.model.size.Memory;
import sluice.model.size.Sizes;

/** Whether a request could ever run, on nodes that are all empty and in service, and if not, what is the matter. */
public final class Feasibility {
    /** A part of a request, which is to blame if the rest fits without it. */
    private record Culprit(String name, Code code, UnaryOperator<Resources> without) {}

    private static final List<Culprit> CULPRITS = List.of(
            new Culprit("so much memory", Code.NODE_CONFIGURATION, asked -> asked.withMemory(null)),
            new Culprit("these generic resources", Code.NODE_CONFIGURATION, asked -> asked.withGres(GresRequest.NONE)),
            new Culprit("these features", Code.NODE_CONFIGURATION, asked -> asked.withConstraint(null)),
            new Culprit("so much temporary disk", Code.DISK_UNAVAILABLE, asked -> asked.withTmpDiskMiB(0)),
            new Culprit(
                    "such processors",
                    Code.PROCESSORS_UNAVAILABLE,
                    asked -> asked.withProcessors(Resources.Processors.ANY)),
            new Culprit(
                    "this choice of nodes",
                    Code.NODE_CONFIGURATION,
                    asked -> asked.withRequiredNodes(List.of()).withExcludedNodes(List.of())));

    private final Snapshot cluster;
    private final NodeTable table;
    private final List<Partition> partitions;

    public Feasibility(Snapshot cluster, List<Partition> partitions) {
        this(cluster, new NodeTable(cluster.config()), partitions);
    }

    Feasibility(Snapshot cluster, NodeTable table, List<Partition> partitions) {
        this.table = table;
        this.cluster = cluster;
        this.partitions = partitions;
    }

    /** The fewest nodes that it needs. As in Slurm, a job that is merely wider than its partitions is let in to wait. */
    public int leastNodes(Resources asked) {
        checkNames(asked);
        Allocation allocation = fit(asked.withSpread(false).withPreferred(null));
        if (allocation != null) checkTasks(allocation);
        if (allocation != null && asked.maxNodes() > asked.minNodes()) return Math.max(1, asked.minNodes());
        if (allocation != null) return allocation.shares().size();
        long mostCpus = nodes().mapToLong(NodeConfig::usableCpus).max().orElse(1);
        long needed = Math.max(
                asked.minNodes(),
                Math.ceilDiv(asked.least(Math.max(1, asked.minNodes())).cpus(), mostCpus));
        if (asked.tasksPerNode() > 0) needed = Math.max(needed, Math.ceilDiv(asked.tasks(), asked.tasksPerNode()));
        Resources oneNode = asked.withMinNodes(1)
                .withMaxNodes(1)
                .withRequiredNodes(List.of())
                .withDistribution(Distribution.DEFAULT)
                .withTasks(asked.tasksPerNode() > 0 ? 0 : 1)
                .withGres(asked.gres().withPerJob(List.of()).withTasksPerGpu(0));
        long widest = partitions.stream()
                .mapToLong(partition -> partition.nodes().size())
                .max()
                .orElse(0);
        boolean merelyWide = needed > widest && (asked.maxNodes() == 0 || needed <= asked.maxNodes());
        // A lone machine without a slurm.conf is not expected to grow.
        boolean mayGrow = !cluster.config().detected() || cluster.nodes().size() > 1;
        if (merelyWide && mayGrow && (widest == 0 || fit(oneNode) != null)) {
            return (int) Math.min(needed, Integer.MAX_VALUE);
        }
        throw diagnose(asked, oneNode, mostCpus);
    }

    /** With --overcommit, CPUs set no bound on the tasks. */
    private static void checkTasks(Allocation allocation) {
        if (allocation.shares().stream().mapToLong(NodeShare::tasks).sum() > StepLayout.MAX_TASKS) {
            throw new Refused(
                    Code.OVER_LIMIT, "A job may have at most " + StepLayout.MAX_TASKS + " tasks.", "Use an array.");
        }
    }

    private void checkNames(Resources asked) {
        Stream.concat(asked.requiredNodes().stream(), asked.excludedNodes().stream())
                .forEach(node -> {
                    if (cluster.node(node) == null) throw Refusals.unknownNode(node);
                });
        for (String node : asked.requiredNodes()) {
            if (asked.excludedNodes().contains(node)) {
                throw new Refused(
                        Code.INVALID_NODE_NAME,
                        "Node " + node + " is both required and excluded.",
                        "Drop it from one list.");
            }
        }
        Constraint constraint = asked.constraint();
        if (constraint != null && !cluster.config().hasFeatures(constraint)) {
            throw new Refused(
                    Code.INVALID_FEATURE,
                    "No node has a feature that '" + constraint + "' names.",
                    "sinfo -o '%N %f' lists them.");
        }
        Constraint preferred = asked.preferred();
        if (preferred != null
                && !cluster.config().detected()
                && !cluster.config().hasFeatures(preferred)) {
            throw new Refused(
                    Code.INVALID_PREFERENCE,
                    "No node has a feature that '" + preferred + "' names.",
                    "sinfo -o '%N %f' lists them.");
        }
        asked.gres().all().forEach(gres -> {
            if (!cluster.config().gresTypes().contains(gres.name())) throw noSuchGres(gres);
        });
        Memory memory = asked.memory();
        if (memory != null
                && memory.scope() == Memory.Scope.GPU
                && asked.gres().all().noneMatch(Gres::isGpu)
                && asked.gres().tasksPerGpu() == 0) {
            throw new Refused(
                    Code.INVALID_GRES,
                    "--mem-per-gpu was given, but no GPU was asked for.",
                    "Add --gpus, or use --mem.");
        }
        for (Licence licence : asked.licences()) {
            if (cluster.config().licences().stream()
                    .noneMatch(stock -> stock.name().equals(licence.name()) && stock.count() >= licence.count())) {
                throw new Refused(
                        Code.INVALID_LICENSE,
                        "This cluster does not have " + licence + ".",
                        "scontrol show licenses lists them.");
            }
        }
    }

    private Refused noSuchGres(Gres gres) {
        if (gres.isGpu() && cluster.config().detected()) {
            return new Refused(
                    Code.INVALID_GRES,
                    "No GPU was found on this machine when the cluster started.",
                    "If nvidia-smi or rocm-smi shows one, run `sluice down` and `sluice up`; otherwise ask for none.");
        }
        return new Refused(
                Code.INVALID_GRES, "This cluster has no '" + gres.name() + "'.", "sinfo -o '%N %G' lists what it has.");
    }

    private Refused diagnose(Resources asked, Resources oneNode, long mostCpus) {
        String where = "partition " + partitions.stream().map(Partition::name).collect(Collectors.joining(" or "));
        String remedy = "Ask for less; sinfo -N -o '%N %P %c %m %f %G' shows what each node has.";
        Totals onOne = oneNode.least(1);
        long mostMemoryMiB =
                nodes().mapToLong(NodeConfig::usableMemoryMiB).max().orElse(0);
        if (onOne.cpus() > mostCpus) {
            return new Refused(
                    Code.CPUS_UNAVAILABLE,
                    "The job needs %d CPUs on a node, and those of %s have at most %d."
                            .formatted(onOne.cpus(), where, mostCpus),
                    remedy);
        }
        Memory memory = asked.memory();
        if (memory != null && Math.max(memory.mib(), onOne.memoryMiB()) > mostMemoryMiB) {
            return new Refused(
                    Code.MEMORY_UNAVAILABLE,
                    "The job needs %s of memory on a node, and those of %s have at most %s."
                            .formatted(
                                    Sizes.formatMiB(Math.max(memory.mib(), onOne.memoryMiB())),
                                    where,
                                    Sizes.formatMiB(mostMemoryMiB)),
                    remedy);
        }
        Culprit culprit = CULPRITS.stream()
                .filter(each -> fit(each.without().apply(asked)) != null)
                .findFirst()
                .orElse(new Culprit("so many nodes and tasks", Code.NODE_CONFIGURATION, each -> each));
        return new Refused(
                culprit.code(),
                "Even when it is empty, " + where + " cannot give the job " + culprit.name() + ".",
                remedy);
    }

    private @Nullable Allocation fit(Resources asked) {
        for (Partition partition : partitions) {
            // A partition's limits on size make a job wait; they do not make it impossible.
            Partition unlimited = partition.withMinNodes(0).withMaxNodes(Partition.UNLIMITED_NODES);
            Allocation allocation =
                    new Placement(asked, unlimited, table).find(Supply.idle(table), Placement.ANY_SWITCHES);
            if (allocation != null) return allocation;
        }
        return null;
    }

    private Stream<NodeConfig> nodes() {
        return partitions.stream().flatMap(cluster::nodesOf).map(Node::config);
    }
}
