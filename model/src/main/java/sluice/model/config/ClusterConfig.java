package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.model.feature.Constraint;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.size.Memory;
import sluice.model.step.Mpi;

/**
 * Everything that slurm.conf decides.
 *
 * @param detected there is no slurm.conf: the nodes are this machine and those that join it
 * @param memoryConsumable jobs on a node share out its memory
 * @param wholeNodes every job gets whole nodes: select/linear
 * @param purgeJobAfter how long history keeps a job that has ended; null for ever
 * @param overTimeLimit how long a job may outlive its limit; the duration of {@link TimeLimit#UNLIMITED} for ever
 * @param maxArraySize one more than the largest array index
 * @param maxJobCount how many records of jobs may wait or run
 * @param settings every cluster-wide key as the file gave it, by its usual spelling
 */
@RecordBuilder
public record ClusterConfig(
        String name,
        boolean detected,
        List<NodeConfig> nodes,
        List<Partition> partitions,
        @Nullable Memory defaultMemory,
        @Nullable Memory maxMemory,
        boolean memoryConsumable,
        boolean wholeNodes,
        boolean backfill,
        Duration killWait,
        Duration minJobAge,
        @Nullable Duration purgeJobAfter,
        Duration overTimeLimit,
        int maxArraySize,
        int maxJobCount,
        int firstJobId,
        boolean requeueByDefault,
        boolean killInvalidDependencies,
        boolean enforcePartitionLimits,
        Duration samplingInterval,
        @Nullable String mailProgram,
        Mpi mpiDefault,
        Set<String> gresTypes,
        List<Licence> licences,
        @Nullable String mailDomain,
        int defaultCpusPerGpu,
        CommandDefaults commandDefaults,
        Requeueing requeueing,
        Hooks hooks,
        Confinement confinement,
        Power power,
        Liveness liveness,
        Network network,
        Access access,
        PriorityConfig priority,
        Enforcement enforcement,
        Preemption preemption,
        Scheduling scheduling,
        Topology topology,
        Map<String, String> settings)
        implements ClusterConfigBuilder.With {
    /** What a slurm.conf that says nothing would give. */
    public static final ClusterConfig DEFAULTS = ClusterConfigBuilder.builder()
            .name("sluice")
            .nodes(List.of())
            .partitions(List.of())
            .memoryConsumable(true)
            .backfill(true)
            .killWait(Duration.ofSeconds(30))
            .minJobAge(Duration.ofMinutes(5))
            .overTimeLimit(Duration.ZERO)
            .maxArraySize(1_000_001)
            .maxJobCount(2_000_000)
            .firstJobId(1)
            .requeueByDefault(true)
            .samplingInterval(Duration.ofSeconds(30))
            .mpiDefault(Mpi.AUTO)
            .gresTypes(Set.of())
            .licences(List.of())
            .commandDefaults(CommandDefaults.NONE)
            .requeueing(Requeueing.DEFAULTS)
            .hooks(Hooks.NONE)
            .confinement(Confinement.NONE)
            .power(Power.OFF)
            .liveness(Liveness.DEFAULTS)
            .network(Network.DEFAULTS)
            .access(Access.DEFAULTS)
            .priority(PriorityConfig.DEFAULTS)
            .enforcement(Enforcement.NONE)
            .preemption(Preemption.OFF)
            .scheduling(Scheduling.DEFAULTS)
            .topology(Topology.FLAT)
            .settings(Map.of())
            .build();

    public ClusterConfig {
        nodes = List.copyOf(nodes);
        partitions = List.copyOf(partitions);
        gresTypes = Collections.unmodifiableSet(new LinkedHashSet<>(gresTypes));
        licences = List.copyOf(licences);
        settings = Collections.unmodifiableMap(new LinkedHashMap<>(settings));
    }

    /** The cluster of a machine without a slurm.conf: one node, in one partition without limits. */
    public static ClusterConfig detected(NodeConfig thisMachine) {
        return DEFAULTS.with()
                .detected(true)
                .nodes(List.of(thisMachine))
                .partitions(List.of(Partition.named("main")
                        .withNodes(List.of(thisMachine.name()))
                        .withAllNodes(true)
                        .withIsDefault(true)))
                .confinement(Confinement.ALL)
                .liveness(Liveness.DEFAULTS.withReturnToService(Liveness.Return.IF_SILENT))
                .scheduling(Scheduling.DEFAULTS.withUserTop(true))
                .gresTypes(new LinkedHashSet<>(
                        thisMachine.gres().stream().map(Gres::name).toList()))
                .build();
    }

    /** Whether each feature that it names is on some node. */
    public boolean hasFeatures(Constraint constraint) {
        return constraint.features().stream()
                .allMatch(feature ->
                        nodes.stream().anyMatch(node -> node.features().contains(feature)));
    }
}
