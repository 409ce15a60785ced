package sluice.model.event;

import sluice.model.blob.Blob;
import sluice.model.job.Job;
import sluice.model.node.NodeStatus;
import sluice.model.step.Step;

/** One change of the cluster's state. Each carries the whole new value, so the store needs only the last of a commit. */
public sealed interface Event {
    record JobChanged(Job job) implements Event {}

    record StepChanged(Step step) implements Event {}

    record BlobAdded(Blob blob) implements Event {}

    record NodeChanged(NodeStatus status) implements Event {}

    /** Not stored: every node registers again after a restart. */
    record NodeResponded(String node) implements Event {}

    /** It takes the place of any entry of the same class and key. */
    record EntrySaved(Entry entry) implements Event {}

    record EntryDeleted(Entry entry) implements Event {}

    record PartitionsChanged(EditedPartitions partitions) implements Event {}
}
