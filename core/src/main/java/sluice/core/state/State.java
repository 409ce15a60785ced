package sluice.core.state;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.Partition;
import sluice.model.event.EditedPartitions;
import sluice.model.event.Entry;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.job.Job;
import sluice.model.job.Phase;
import sluice.model.node.NodeStatus;
import sluice.model.step.Step;

/** The snapshot and the indexes that follow from it. One thread owns it, and only {@link #apply} changes it. */
public final class State {
    private final List<Partition> configuredPartitions;
    private final ReadyQueue ready = new ReadyQueue();
    private final Dependents dependents = new Dependents();
    private final Alarms alarms = new Alarms();
    private Snapshot snapshot;
    private long opportunities;

    /** Recovery takes the usual path: what was saved is applied as events. */
    public State(ClusterConfig config, SavedState saved, Instant now) {
        configuredPartitions = config.partitions();
        IdMap<Node> nodes = IdMap.empty();
        var nodeIndex = new HashMap<String, Integer>();
        for (NodeConfig node : config.nodes()) {
            int index = nodeIndex.size();
            nodeIndex.put(node.name(), index);
            nodes = nodes.with(index, new Node(index, node, new NodeStatus(node.name(), null, null), false, List.of()));
        }
        snapshot = new Snapshot(
                config,
                IdMap.empty(),
                IdMap.empty(),
                IdMap.empty(),
                nodes,
                Map.copyOf(nodeIndex),
                Map.of(),
                Registry.EMPTY,
                saved.lastJobId());
        saved.entries().forEach(entry -> apply(new Event.EntrySaved(entry), now));
        EditedPartitions edits = saved.partitions();
        if (edits != null && edits.configured().equals(configuredPartitions))
            apply(new Event.PartitionsChanged(edits), now);
        saved.nodes().forEach(node -> apply(new Event.NodeChanged(node), now));
        saved.jobs().forEach(job -> apply(new Event.JobChanged(job), now));
        saved.steps().forEach(step -> apply(new Event.StepChanged(step), now));
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public ReadyQueue ready() {
        return ready;
    }

    public Dependents dependents() {
        return dependents;
    }

    public Alarms alarms() {
        return alarms;
    }

    public List<Partition> configuredPartitions() {
        return configuredPartitions;
    }

    /** Counts the changes after which a job might start. While it stands still, a pass would find nothing new. */
    public long opportunities() {
        return opportunities;
    }

    void apply(Event event, Instant now) {
        switch (event) {
            case Event.JobChanged(Job job) -> replace(job, now);
            case Event.StepChanged(Step step) -> snapshot = snapshot.with(step);
            case Event.BlobAdded _ -> {}
            case Event.NodeChanged(NodeStatus status) -> changeNode(status.name(), node -> node.withStatus(status));
            case Event.NodeResponded(String name) -> changeNode(name, node -> node.withResponding(true));
            case Event.EntrySaved(Entry entry) ->
                changeRegistry(snapshot.registry().with(entry));
            case Event.EntryDeleted(Entry entry) ->
                changeRegistry(snapshot.registry().without(entry));
            case Event.PartitionsChanged(EditedPartitions partitions) -> {
                snapshot = snapshot.withConfig(snapshot.config().withPartitions(partitions.edited()));
                ready.clear();
                snapshot.jobs().forEach(job -> enqueueIfReady(job, now));
                opportunities++;
            }
        }
    }

    private void replace(Job job, Instant now) {
        Job old = snapshot.job(job.id());
        if (old != null) {
            dependents.remove(old);
            if (old.run() != null || ready.remove(old, snapshot)) opportunities++;
        }
        snapshot = snapshot.with(job);
        alarms.reset(job, snapshot.config(), now);
        if (job.hasEnded()) return;
        dependents.add(job);
        enqueueIfReady(job, now);
    }

    private void enqueueIfReady(Job job, Instant now) {
        if (!(job.phase() instanceof Phase.Pending) || Eligibility.obstacle(job, snapshot, now) != null) return;
        ready.add(job, snapshot);
        opportunities++;
    }

    private void changeRegistry(Registry registry) {
        snapshot = snapshot.withRegistry(registry);
        opportunities++;
    }

    private void changeNode(String name, UnaryOperator<Node> change) {
        snapshot = snapshot.withNode(name, change);
        opportunities++;
    }
}
