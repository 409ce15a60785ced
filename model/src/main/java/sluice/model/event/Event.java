package sluice.model.event;

import sluice.model.blob.Blob;
import sluice.model.config.ClusterConfig;
import sluice.model.job.Job;
import sluice.model.node.Contact;
import sluice.model.node.NodeStatus;
import sluice.model.node.PowerOrder;
import sluice.model.step.Step;

/** One change of the cluster's state. Each carries the whole new value, so the store needs only the last of a commit. */
public sealed interface Event {
    record JobChanged(Job job) implements Event {}

    record StepChanged(Step step) implements Event {}

    record BlobAdded(Blob blob) implements Event {}

    record NodeChanged(NodeStatus status) implements Event {}

    /** Not stored: every node registers again after a restart. */
    record ContactChanged(String node, Contact contact) implements Event {}

    /** Not stored: the nodes' stages tell which programs are still to be run. */
    record PowerOrdered(PowerOrder order) implements Event {}

    /** These files are in force, with the nodes that the entries add to them. Not stored: they are read at each start. */
    record Configured(ClusterConfig files) implements Event {}

    /** It takes the place of any entry of the same class and key. */
    record EntrySaved(Entry entry) implements Event {}

    record EntryDeleted(Entry entry) implements Event {}

    record PartitionsChanged(EditedPartitions partitions) implements Event {}
}
