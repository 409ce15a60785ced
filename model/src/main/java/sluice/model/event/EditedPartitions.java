package sluice.model.event;

import java.util.List;
import sluice.model.config.Partition;

/** The partitions after scontrol's edits. They hold for as long as slurm.conf has the ones that they were made from. */
public record EditedPartitions(List<Partition> configured, List<Partition> edited) {
    public static final EditedPartitions NONE = new EditedPartitions(List.of(), List.of());
}
