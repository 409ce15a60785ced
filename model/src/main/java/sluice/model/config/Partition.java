package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.size.Memory;
import sluice.model.time.TimeLimit;

/**
 * A named set of nodes with its limits.
 *
 * @param exclusive every job gets whole nodes: OverSubscribe=EXCLUSIVE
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
        boolean exclusive)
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
                false);
    }
}
