package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.model.size.Memory;
import sluice.model.time.TimeLimit;

/**
 * A named set of nodes with its limits.
 *
 * @param allNodes it said Nodes=ALL, so every node that joins belongs
 * @param nodeFeatures those of the node sets that it named: a node that joins with one of them belongs
 * @param preemptMode how its jobs give way, if not as the cluster's do
 * @param graceTime how long its jobs may go on once they are to give way
 * @param qos whose limits hold for its jobs, in lower case
 * @param billingWeights for each unit, by name in lower case; memory's unit is a MiB. With none, a job is billed its CPUs
 * @param exclusiveUser its jobs share a node only with jobs of the same owner
 */
@RecordBuilder
public record Partition(
        String name,
        List<String> nodes,
        boolean isDefault,
        Partition.State state,
        TimeLimit maxTime,
        @Nullable TimeLimit defaultTime,
        int minNodes,
        int maxNodes,
        @Nullable Memory defaultMemory,
        @Nullable Memory maxMemory,
        int priorityTier,
        boolean hidden,
        Sharing sharing,
        boolean allNodes,
        List<String> nodeFeatures,
        int priorityJobFactor,
        Preemption.@Nullable Mode preemptMode,
        Duration graceTime,
        @Nullable String qos,
        Admittance admittance,
        Map<String, Double> billingWeights,
        PowerTimes powerTimes,
        int defaultCpusPerGpu,
        boolean exclusiveUser)
        implements PartitionBuilder.With {
    public static final int UNLIMITED_NODES = Integer.MAX_VALUE;

    public enum State {
        /** Takes jobs and starts them. */
        UP,
        /** Takes jobs but starts none. */
        DOWN,
        /** Starts the jobs it has but takes no more. */
        DRAIN,
        /** Neither takes jobs nor starts them. */
        INACTIVE
    }

    public Partition {
        nodes = List.copyOf(nodes);
    }

    /** Up, with no nodes and no limits. */
    public static Partition named(String name) {
        return new Partition(
                name,
                List.of(),
                false,
                State.UP,
                TimeLimit.UNLIMITED,
                null,
                0,
                UNLIMITED_NODES,
                null,
                null,
                1,
                false,
                Sharing.NO,
                false,
                List.of(),
                1,
                null,
                Duration.ZERO,
                null,
                Admittance.ALL,
                Map.of(),
                PowerTimes.UNSET,
                0,
                false);
    }

    /** Whether every job gets whole nodes. */
    public boolean exclusive() {
        return sharing.mode() == Sharing.Mode.EXCLUSIVE;
    }

    /** As in {@code cpu=1,mem=0.25G}; memory's weight is that of a GiB. */
    public String billingWeightsText() {
        return billingWeights.entrySet().stream()
                .map(weight -> weight.getKey() + "="
                        + (weight.getKey().equals("mem")
                                ? plain(weight.getValue() * 1024) + "G"
                                : plain(weight.getValue())))
                .collect(Collectors.joining(","));
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    /** Whether a node that slurm.conf does not name belongs here once it has joined. */
    public boolean takesIn(NodeConfig joined) {
        return allNodes || !Collections.disjoint(nodeFeatures, joined.features());
    }
}
