package sluice.controller;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.api.Nodes;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.event.Event;
import sluice.model.node.Hosting;
import sluice.model.node.Member;
import sluice.model.node.NodeStatus;
import sluice.model.node.Observation;

/** The controller's side of the nodes' lives: it keeps agents configured, and tells the core which have gone quiet. */
final class NodeWatch implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(NodeWatch.class.getName());

    private final Nodes nodes;
    private final Supplier<Snapshot> views;
    private final Consumer<Observation> observations;
    private final Heartbeats heartbeats = new Heartbeats();
    private final long startNanos = System.nanoTime();
    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("heartbeats").factory());
    private volatile Predicate<NodeConfig> onThisMachine = _ -> false;

    // Only the writer's thread uses these.
    private boolean ticking;
    private boolean firstCommit = true;

    NodeWatch(Nodes nodes, Supplier<Snapshot> views, Consumer<Observation> observations) {
        this.nodes = nodes;
        this.views = views;
        this.observations = observations;
    }

    void hostHere(Predicate<NodeConfig> hosted) {
        onThisMachine = hosted;
    }

    /** The agent has itself reported on the nodes of {@code files} that it runs. */
    void start(ClusterConfig files) {
        Snapshot cluster = views.get();
        nodes.configure(cluster.config());
        cluster.registry().all(Member.class).forEach(nodes::memberChanged);
        Set<String> named = files.nodes().stream().map(NodeConfig::name).collect(Collectors.toSet());
        adopt(cluster, name -> !named.contains(name));
    }

    boolean heard(String node) {
        return heartbeats.heard(views.get(), node, now());
    }

    void registered(String node) {
        heartbeats.registered(node, now());
    }

    /** A command on a machine that is cut off cannot renew its lease, and a cut shorter than the timeout must cost nothing. */
    Duration extraGrace() {
        if (!heartbeats.anyInDoubt()) return Duration.ZERO;
        Duration timeout = views.get().config().liveness().timeout();
        return timeout.isZero() ? Node.HORIZON : timeout;
    }

    /** The nodes that this machine's agent runs. */
    List<String> localNodes() {
        Snapshot cluster = views.get();
        return cluster.nodes().stream()
                .map(Node::name)
                .filter(name -> isHere(cluster, name))
                .toList();
    }

    /** Comes before the commit's orders, which may rest on a new configuration. */
    @SuppressWarnings("ReferenceEquality") // A configuration that has not changed is the same object.
    void configure(Snapshot before, Snapshot after) {
        if (before.config() == after.config()) return;
        nodes.configure(after.config());
        adopt(after, name -> !isHere(before, name));
        // An idle node that is given another machine's address becomes free for that machine to join as.
        for (Node node : after.nodes()) {
            if (node.tenants().isEmpty() && isHere(before, node.name()) && !isHere(after, node.name()))
                observations.accept(new Observation.Disconnected(node.name()));
        }
    }

    /** Comes after the commit's orders, so that a revoked node can still be told to stop its jobs. */
    void committed(Snapshot before, Snapshot after, List<Event> events) {
        if (!ticking) tickIfNeeded(after);
        for (Event event : events) {
            switch (event) {
                case Event.EntrySaved(Member member) -> nodes.memberChanged(member);
                case Event.EntryDeleted(Member member) -> nodes.memberChanged(member.withRevokedAt(Instant.now()));
                case Event.NodeChanged(NodeStatus status) -> log(before.node(status.name()), after.node(status.name()));
                default -> {}
            }
        }
    }

    @Override
    public void close() {
        ticker.shutdownNow();
    }

    /** Has this machine's agent take on the nodes that are newly its own. */
    private void adopt(Snapshot cluster, Predicate<String> isNew) {
        for (Node node : cluster.nodes()) {
            if (!node.responding() && isNew.test(node.name()) && isHere(cluster, node.name()))
                nodes.recall(node.name());
        }
    }

    private boolean isHere(Snapshot cluster, String name) {
        Node node = cluster.node(name);
        return node != null && cluster.member(name) == null && onThisMachine.test(node.config());
    }

    /** A cluster of one machine has nobody to listen for, and its idle daemon should sleep. */
    @SuppressWarnings("FutureReturnValueIgnored") // It runs until it is shut down, and logs its own failures.
    private void tickIfNeeded(Snapshot cluster) {
        // A node that this machine used to run may have been left with jobs. That can only be so at the start.
        ticking = cluster.registry().hasAny(Member.class)
                || cluster.registry().hasAny(Hosting.class)
                || (firstCommit
                        && cluster.nodes().stream()
                                .anyMatch(node ->
                                        !node.responding() && !node.tenants().isEmpty()));
        firstCommit = false;
        if (ticking && !ticker.isShutdown())
            ticker.scheduleWithFixedDelay(this::tick, 0, Heartbeats.TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void tick() {
        try {
            Snapshot cluster = views.get();
            heartbeats
                    .tick(cluster, cluster.config().liveness().timeout(), now())
                    .forEach(observations);
        } catch (RuntimeException failure) {
            LOG.log(System.Logger.Level.ERROR, "Could not check the nodes' heartbeats", failure);
        }
    }

    private static void log(@Nullable Node before, @Nullable Node after) {
        if (after == null) return;
        String warning = after.hardwareWarning();
        if (warning != null && (before == null || !warning.equals(before.hardwareWarning())))
            LOG.log(System.Logger.Level.WARNING, warning);
        NodeStatus.Outage outage = after.status().outage();
        if (Objects.equals(outage, before == null ? null : before.status().outage())) return;
        String state = outage == null ? "in service" : (outage.down() ? "down: " : "drained: ") + outage.reason();
        LOG.log(System.Logger.Level.INFO, "Node " + after.name() + " is " + state);
    }

    private Duration now() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }
}
