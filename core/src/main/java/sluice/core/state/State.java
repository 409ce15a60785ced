package sluice.core.state;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import sluice.core.accounts.Ledger;
import sluice.core.placement.NodeTable;
import sluice.model.account.Consumption;
import sluice.model.account.Qos;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Preemption;
import sluice.model.event.EditedPartitions;
import sluice.model.event.Entry;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Phase;
import sluice.model.node.Contact;
import sluice.model.node.ExtraNode;
import sluice.model.node.NodeStatus;
import sluice.model.step.Step;

/** The snapshot and the indexes that follow from it. One thread owns it, and only {@link #apply} changes it. */
public final class State {
    private final ReadyQueue ready = new ReadyQueue();
    private final Dependents dependents;
    private final Alarms alarms = new Alarms();
    private final Interner interner = new Interner();
    private final Set<String> unreachable = new TreeSet<>();
    private List<String> retired = List.of();
    private ClusterConfig configured;
    private @Nullable EditedPartitions edits;
    private final Set<JobId> awaitingCpus = new TreeSet<>();
    private Snapshot snapshot;
    private @Nullable NodeTable nodeTable;
    private long opportunities;
    private boolean entriesChanged;

    /** Recovery takes the usual path: what was saved is applied as events. */
    public State(ClusterConfig config, SavedState saved, Instant now) {
        configured = config;
        dependents = new Dependents(saved.jobs().size());
        snapshot = new Snapshot(
                config,
                IdMap.empty(),
                IdMap.empty(),
                IdMap.empty(),
                IdMap.empty(),
                Map.of(),
                Map.of(),
                Registry.EMPTY,
                Ledger.empty(),
                saved.lastJobId());
        saved.entries().forEach(entry -> apply(new Event.EntrySaved(entry), now));
        edits = saved.partitions();
        apply(new Event.Configured(config), now);
        saved.nodes().forEach(node -> apply(new Event.NodeChanged(node), now));
        saved.jobs().forEach(job -> apply(new Event.JobChanged(job), now));
        saved.steps().forEach(step -> apply(new Event.StepChanged(step), now));
    }

    public Snapshot snapshot() {
        // Not as each entry is applied: one command may save thousands of accounts.
        if (entriesChanged) updateLedger();
        return snapshot;
    }

    /** The same object for as long as the configuration is. */
    public NodeTable nodeTable() {
        if (nodeTable == null) nodeTable = new NodeTable(snapshot.config());
        return nodeTable;
    }

    public ReadyQueue ready() {
        return ready;
    }

    public Dependents dependents() {
        return dependents;
    }

    /** The jobs that the scheduler has suspended. */
    public Set<JobId> awaitingCpus() {
        return Collections.unmodifiableSet(awaitingCpus);
    }

    public Interner interner() {
        return interner;
    }

    public Alarms alarms() {
        return alarms;
    }

    /** As the files have it: without dynamic nodes, and without scontrol's edits. */
    public ClusterConfig configured() {
        return configured;
    }

    public boolean hasEditedPartitions() {
        return edits != null
                && !edits.equals(EditedPartitions.NONE)
                && edits.configured().equals(configured.partitions());
    }

    /** The nodes that are silent, or that are down and not responding. */
    public List<String> unreachable() {
        return List.copyOf(unreachable);
    }

    /** The nodes that the files have dropped, and that stay for their jobs. */
    public List<String> retired() {
        return retired;
    }

    /** Counts the changes after which a job might start. While it stands still, a pass would find nothing new. */
    public long opportunities() {
        return opportunities;
    }

    void apply(Event event, Instant now) {
        switch (event) {
            case Event.JobChanged(Job job) -> replace(job, now);
            case Event.StepChanged(Step step) -> snapshot = snapshot.with(step);
            case Event.BlobAdded _, Event.PowerOrdered _ -> {}
            case Event.NodeChanged(NodeStatus status) -> changeNode(status.name(), node -> node.withStatus(status));
            case Event.ContactChanged(String name, Contact contact) ->
                changeNode(name, node -> node.withContact(contact));
            case Event.EntrySaved(Consumption usage) -> changeUsage(usage, usage);
            case Event.EntryDeleted(Consumption usage) -> changeUsage(usage, null);
            case Event.EntrySaved(Qos qos) -> changeQos(snapshot.registry().with(qos), now);
            case Event.EntryDeleted(Qos qos) -> changeQos(snapshot.registry().without(qos), now);
            case Event.EntrySaved(Entry entry) ->
                changeRegistry(snapshot.registry().with(entry));
            case Event.EntryDeleted(Entry entry) ->
                changeRegistry(snapshot.registry().without(entry));
            case Event.PartitionsChanged(EditedPartitions partitions) -> {
                edits = partitions;
                recompose(now);
            }
            case Event.Configured(ClusterConfig files) -> {
                configured = files;
                recompose(now);
            }
        }
    }

    private void recompose(Instant now) {
        List<ExtraNode> extras = snapshot.registry().all(ExtraNode.class);
        Duration overTimeLimit = snapshot.config().overTimeLimit();
        snapshot =
                snapshot.under(Roster.compose(configured, hasEditedPartitions() ? edits : null, snapshot.registry()));
        updateLedger();
        retired = extras.stream()
                .filter(extra -> extra.source() == ExtraNode.Source.RETIRED)
                .map(ExtraNode::name)
                .filter(name -> configured.nodes().stream()
                        .noneMatch(node -> node.name().equals(name)))
                .toList();
        unreachable.removeIf(name -> snapshot.node(name) == null);
        if (!overTimeLimit.equals(configured.overTimeLimit()))
            snapshot.jobs().forEach(job -> alarms.reset(job, snapshot, now));
        nodeTable = null;
        rebuildQueue(now);
    }

    private void rebuildQueue(Instant now) {
        ready.clear();
        snapshot.jobs().forEach(job -> enqueueIfReady(job, now));
        opportunities++;
    }

    /** Whom a QOS preempts decides its jobs' place in the queue. */
    private void changeQos(Registry registry, Instant now) {
        changeRegistry(registry);
        if (snapshot.jobs().isEmpty() || snapshot.config().preemption().type() != Preemption.Type.QOS) return;
        updateLedger();
        rebuildQueue(now);
    }

    private void replace(Job job, Instant now) {
        Job old = snapshot.job(job.id());
        if (old != null && (old.run() != null || ready.remove(old, snapshot))) opportunities++;
        dependents.replace(old, job);
        snapshot = snapshot.with(job);
        alarms.reset(job, snapshot, now);
        if (job.awaitsCpus()) awaitingCpus.add(job.id());
        else awaitingCpus.remove(job.id());
        enqueueIfReady(job, now);
    }

    private void enqueueIfReady(Job job, Instant now) {
        if (!(job.phase() instanceof Phase.Pending) || Eligibility.obstacle(job, snapshot, now) != null) return;
        ready.add(job, snapshot);
        opportunities++;
    }

    private void changeRegistry(Registry registry) {
        snapshot = snapshot.withRegistry(registry);
        entriesChanged = true;
        opportunities++;
    }

    /** It follows nearly every start and end, and is no opportunity: whoever clears usage saves the UsagePeriod too. */
    private void changeUsage(Consumption usage, @Nullable Consumption saved) {
        Registry registry = snapshot.registry();
        snapshot = snapshot.withLedger(snapshot.ledger().with(registry.get(Consumption.class, usage.key()), saved))
                .withRegistry(saved == null ? registry.without(usage) : registry.with(saved));
    }

    private void updateLedger() {
        snapshot = snapshot.withLedger(snapshot.ledger().updated(snapshot.config(), snapshot.registry()));
        entriesChanged = false;
    }

    private void changeNode(String name, UnaryOperator<Node> change) {
        snapshot = snapshot.withNode(name, change);
        Node node = snapshot.node(name);
        if (node != null && (node.isSilent() || (node.isDown() && !node.responding()))) unreachable.add(name);
        else unreachable.remove(name);
        opportunities++;
    }
}
