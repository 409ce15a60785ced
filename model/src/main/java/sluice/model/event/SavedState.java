package sluice.model.event;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.job.Job;
import sluice.model.node.NodeStatus;
import sluice.model.step.Step;

/**
 * All that the core starts from. It holds no finished work, so its size does not grow with history.
 *
 * @param lastJobId the highest ever given, or 0
 */
public record SavedState(
        List<Job> jobs,
        List<Step> steps,
        List<NodeStatus> nodes,
        @Nullable EditedPartitions partitions,
        List<Entry> entries,
        int lastJobId) {
    public static final SavedState EMPTY = new SavedState(List.of(), List.of(), List.of(), null, List.of(), 0);
}
