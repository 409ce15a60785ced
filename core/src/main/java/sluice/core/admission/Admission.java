package sluice.core.admission;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.core.layout.StepLayout;
import sluice.core.lifecycle.Refusals;
import sluice.core.limits.Entitlement;
import sluice.core.reservation.Reserving;
import sluice.core.state.Eligibility;
import sluice.core.state.Snapshot;
import sluice.core.state.Turn;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Leniency;
import sluice.model.config.Partition;
import sluice.model.gres.Gres;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.job.Reason;
import sluice.model.job.Timing;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.size.Sizes;
import sluice.model.time.Durations;

/** Checks a new or changed request against the cluster, and fills in its defaults. It emits nothing. */
public final class Admission {
    private Admission() {}

    /** The job as it is to be queued. */
    public static Job admit(Turn turn, Job job, List<String> warnings) {
        Snapshot cluster = turn.cluster();
        ClusterConfig config = cluster.config();
        var leniency = new Leniency(config);
        JobSpec spec = Reserving.withPartition(
                leniency.adapt(job.spec(), job.owner(), cluster.ledger().directory()), cluster);
        leniency.warning().ifPresent(warnings::add);
        List<Partition> partitions = partitions(spec, cluster);
        Timing timing = spec.timing();
        if (!timing.limitAsked()) timing = timing.withLimit(Eligibility.limitIn(timing, partitions.getFirst()));
        if (timing.leastLimit() != null
                && timing.limitAsked()
                && timing.leastLimit().compareTo(timing.limit()) > 0) {
            throw new Refused(
                    Code.INVALID_LEAST_TIME, "--time-min is longer than --time.", "Shorten it, or leave it out.");
        }
        // As in Slurm, a job whose deadline merely leaves too little time is let in, and ends as DEADLINE.
        Instant deadline = timing.deadline();
        if (deadline != null
                && (deadline.isBefore(turn.now()) || (timing.begin() != null && deadline.isBefore(timing.begin())))) {
            throw new Refused(
                    Code.INVALID_TIME_LIMIT, "The job's deadline falls before it could begin.", "Give it a later one.");
        }
        // Without --overcommit, the cluster's CPUs are the limit.
        if (spec.resources().overcommit()
                && spec.resources().tasksOn(Math.max(1, spec.resources().minNodes())) > StepLayout.MAX_TASKS) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "The job is over the limit of " + StepLayout.MAX_TASKS + " tasks.",
                    "Check the number.");
        }

        Resources resources = withMemory(
                PartitionDefaults.apply(spec.resources(), partitions.getFirst(), config),
                partitions.getFirst(),
                config);
        Job admitted = job.withLeastNodes(
                        new Feasibility(cluster, turn.state().nodeTable(), partitions).leastNodes(resources))
                .withSpec(spec.withPartitions(
                                partitions.stream().map(Partition::name).toList())
                        .withResources(resources)
                        .withTiming(timing)
                        .withRequeue(Objects.requireNonNullElse(spec.requeue(), config.requeueByDefault())));
        admitted = Entitlement.grant(admitted, partitions, cluster, turn.now());
        Reserving.check(admitted, cluster);
        Refusal overLimit = overLimit(admitted, partitions);
        if (overLimit != null && config.enforcePartitionLimits()) throw new Refused(overLimit);
        if (overLimit != null)
            warnings.add(overLimit.cause() + " The job will wait until that changes. " + overLimit.remedy());
        return admitted;
    }

    /** The fewest nodes that a waiting job needs of the cluster as it is now; as before, if no number would do. */
    public static int leastNodesNow(Turn turn, Job job) {
        Snapshot cluster = turn.cluster();
        List<Partition> partitions = job.spec().partitions().stream()
                .flatMap(name -> Stream.ofNullable(cluster.partition(name)))
                .toList();
        try {
            return partitions.isEmpty()
                    ? job.leastNodes()
                    : new Feasibility(cluster, turn.state().nodeTable(), partitions)
                            .leastNodes(job.spec().resources());
        } catch (Refused _) {
            return job.leastNodes();
        }
    }

    private static List<Partition> partitions(JobSpec spec, Snapshot cluster) {
        List<Partition> named = spec.partitions().stream()
                .distinct()
                .map(name -> {
                    Partition partition = cluster.partition(name);
                    if (partition == null) throw Refusals.unknownPartition(name);
                    return partition;
                })
                .toList();
        if (named.isEmpty())
            named = cluster.config().partitions().stream()
                    .filter(Partition::isDefault)
                    .limit(1)
                    .toList();
        if (named.isEmpty()) {
            throw new Refused(
                    Code.NO_DEFAULT_PARTITION,
                    "This cluster has no default partition.",
                    "Name one with -p; sinfo lists them.");
        }
        if (named.stream()
                .allMatch(each -> each.state() == Partition.State.DRAIN || each.state() == Partition.State.INACTIVE)) {
            throw new Refused(
                    Code.PARTITION_UNAVAILABLE,
                    "Partition " + named.getFirst().name() + " takes no new jobs.",
                    "Choose another; sinfo shows which are up.");
        }
        return named;
    }

    private static Resources withMemory(Resources asked, Partition partition, ClusterConfig config) {
        Memory memory = asked.memory();
        if (memory == null) {
            memory = partition.defaultMemory() != null ? partition.defaultMemory() : config.defaultMemory();
            boolean applies = memory != null
                    && memory.mib() > 0
                    && (memory.scope() != Memory.Scope.GPU || asked.gres().all().anyMatch(Gres::isGpu));
            return applies ? asked.withMemory(memory) : asked;
        }
        Memory most = partition.maxMemory() != null ? partition.maxMemory() : config.maxMemory();
        if (most == null || most.mib() == 0 || memory.mib() <= most.mib()) return asked;
        if (most.scope() == Memory.Scope.NODE) {
            throw new Refused(
                    Code.MEMORY_OVER_LIMIT,
                    "Partition %s allows a job %s a node.".formatted(partition.name(), Sizes.formatMiB(most.mib())),
                    "Ask for less memory, or choose another partition.");
        }
        // Under MaxMemPerCPU, more memory is paid for with more CPUs.
        int cpus = Math.clamp(Math.ceilDiv(memory.mib(), most.mib()), 1, Short.MAX_VALUE);
        if (memory.scope() != Memory.Scope.CPU) return asked.withMinCpusPerNode(Math.max(asked.minCpusPerNode(), cpus));
        return asked.withCpusPerTask(Math.clamp((long) asked.taskCpus() * cpus, 1, Integer.MAX_VALUE))
                .withMemory(new Memory(Memory.Scope.CPU, Math.ceilDiv(memory.mib(), cpus)));
    }

    /** Why none of its partitions' limits let it run; null if some partition's do. */
    private static @Nullable Refusal overLimit(Job job, List<Partition> partitions) {
        Function<Partition, @Nullable Reason> obstacle =
                each -> Eligibility.obstacle(job, each.withState(Partition.State.UP));
        if (partitions.stream().anyMatch(each -> obstacle.apply(each) == null)) return null;
        Partition partition = partitions.getFirst();
        if (obstacle.apply(partition) == Reason.PARTITION_TIME_LIMIT) {
            return new Refusal(
                    Code.INVALID_TIME_LIMIT,
                    "The time limit %s is over the %s of partition %s."
                            .formatted(
                                    Durations.compact(job.spec().timing().limit()),
                                    Durations.compact(partition.maxTime()),
                                    partition.name()),
                    "Ask for less time, or choose another partition; sinfo -o '%P %l' lists their limits.");
        }
        return new Refusal(
                Code.INVALID_NODE_COUNT,
                "The job needs %d nodes, and partition %s gives a job %d to %d."
                        .formatted(
                                job.leastNodes(),
                                partition.name(),
                                Math.max(1, partition.minNodes()),
                                Math.min(partition.maxNodes(), partition.nodes().size())),
                "Change its size, or choose another partition; sinfo -o '%P %D %s' lists theirs.");
    }
}
