package sluice.node;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.api.ClusterStopping;
import sluice.api.Nodes;
import sluice.api.StepChannel;
import sluice.api.Vitals;
import sluice.api.mpi.MpiChannel;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.step.Reading;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.node.confine.Confiner;
import sluice.node.hooks.HealthChecks;
import sluice.node.hooks.JobHooks;
import sluice.node.hooks.NodeVariables;
import sluice.node.hooks.UnkillableSteps;
import sluice.node.launch.Specs;
import sluice.node.pmix.Hosts;
import sluice.node.pmix.Libpmix;
import sluice.node.protocol.Orders;
import sluice.node.spool.Claim;
import sluice.node.spool.Scripts;
import sluice.node.spool.Spool;
import sluice.node.spool.StepPlace;
import sluice.node.user.Owners;

/**
 * Runs the steps of this machine's nodes, each under a supervisor that outlives it. It keeps nothing that the spool does not
 * have, so it may be killed at any instant, and the next one carries on.
 */
public final class Agent implements Nodes, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Agent.class.getName());

    private final AgentSettings settings;
    private final VitalsGauge gauge = new VitalsGauge();
    private final Map<StepPlace, Supervision> steps = new ConcurrentHashMap<>();
    private final ExecutorService janitor = Executors.newVirtualThreadPerTaskExecutor();

    private final Set<String> hosted = new ConcurrentSkipListSet<>();
    private final NodeVariables hookVariables;
    private final HealthChecks health;
    private final UnkillableSteps unkillable;
    private volatile ClusterConfig config = ClusterConfig.DEFAULTS;

    // Guarded by this, which is never held while a report is made.
    private @Nullable Machine machine;
    private boolean closed;

    public Agent(AgentSettings settings) {
        this.settings = settings;
        settings.nodes().forEach(node -> hosted.add(node.name()));
        hookVariables = new NodeVariables(settings.forcedVariables(), settings.commands());
        unkillable = new UnkillableSteps(hookVariables);
        health = new HealthChecks(hookVariables, hosted, this::isBusy);
    }

    /** Adopts what the spool holds, and reports one inventory a node before anything else. Reports come on any thread. */
    public void start(Consumer<NodeReport> reports) throws IOException {
        var spool = new Spool(settings.spool(), settings.bootId());
        var launcher = new Launcher(settings.supervisor(), spool.root());
        launcher.running();
        try {
            var scripts = new Scripts(spool);
            var libpmix = new Libpmix(System.getenv());
            var owners = new Owners(settings.users(), settings.supervisor());
            var hosts = new Hosts(libpmix, spool.root(), launcher::address, owners);
            var confiner = new Confiner(settings.machineRoot(), spool.root(), settings.nodes(), this::config);
            var specs = new Specs(
                    spool,
                    scripts,
                    settings.nodes(),
                    settings.forcedVariables(),
                    settings.commands(),
                    libpmix,
                    owners,
                    confiner);
            var hooks = new JobHooks(spool, hookVariables, this::config);
            adopt(new Machine(spool, scripts, specs, hooks, confiner, launcher, hosts, reports));
        } catch (IOException | RuntimeException failure) {
            launcher.close();
            throw failure;
        }
    }

    private void adopt(Machine parts) throws IOException {
        List<StepPlace> live = new ArrayList<>();
        List<StepPlace> lost = new ArrayList<>();
        List<NodeReport.StepEnded> ended = new ArrayList<>();
        for (StepPlace place : parts.spool().claimed()) {
            switch (parts.spool().inspect(place)) {
                case Claim.Held(Claim.Terms terms) -> {
                    live.add(place);
                    parts.confiner().adopt(place, terms.cpus());
                    steps.put(place, new Supervision(parts, place, terms, null));
                }
                case Claim.Ended(NodeReport.StepEnded report) -> ended.add(report);
                case Claim.Lost _ -> {
                    lost.add(place);
                    ended.add(NodeReport.StepEnded.without(place.node(), place.key(), Instant.now(), StopCause.LOST));
                }
                case Claim.Absent _ -> {}
            }
        }
        parts.confiner().sweep();
        parts.spool().clearUpAfter(lost);
        parts.scripts().dropUnused();
        for (NodeReport.StepEnded end : ended) {
            var place = new StepPlace(end.node(), end.key());
            steps.put(place, new Supervision(parts, place, end));
        }
        synchronized (this) {
            machine = parts;
        }
        parts.confiner().publishRules();
        Map<String, List<StepKey>> liveOn = live.stream()
                .collect(Collectors.groupingBy(
                        StepPlace::node, Collectors.mapping(StepPlace::key, Collectors.toList())));
        Map<String, List<NodeReport.StepEnded>> endedOn =
                ended.stream().collect(Collectors.groupingBy(NodeReport::node));
        List<Supervision> adopted = live.stream().map(steps::get).toList();
        for (NodeConfig node : settings.nodes()) {
            String name = node.name();
            parts.reports()
                    .accept(new NodeReport.Inventory(
                            name,
                            settings.bootId(),
                            liveOn.getOrDefault(name, List.of()),
                            endedOn.getOrDefault(name, List.of())));
        }
        adopted.forEach(Supervision::start);
    }

    @Override
    public void configure(ClusterConfig newConfig) {
        config = newConfig;
        health.configure(newConfig);
        Machine parts;
        synchronized (this) {
            parts = machine;
        }
        if (parts != null) parts.confiner().publishRules();
    }

    /** The configuration last given, from which hooks and confinement take their settings. */
    public ClusterConfig config() {
        return config;
    }

    @Override
    public void recall(String node) {
        hosted.add(node);
        started().reports().accept(inventory(node));
    }

    /** What each of its nodes has now. */
    public List<NodeReport.Inventory> inventories() {
        return hosted.stream().map(this::inventory).toList();
    }

    /** Waits for a delivery that is under way. */
    public synchronized NodeReport.Inventory inventory(String node) {
        List<StepKey> live = new ArrayList<>();
        List<NodeReport.StepEnded> ended = new ArrayList<>();
        steps.forEach((place, step) -> {
            if (!place.node().equals(node)) return;
            NodeReport.StepEnded end = step.ended();
            if (end == null) live.add(place.key());
            else ended.add(end);
        });
        return new NodeReport.Inventory(node, settings.bootId(), live, ended);
    }

    /** Whether the step was launched on the node, and is not yet forgotten. */
    public boolean knows(StepKey step, String node) {
        return steps.containsKey(new StepPlace(node, step));
    }

    private boolean isBusy(String node) {
        return steps.entrySet().stream()
                .anyMatch(step ->
                        step.getKey().node().equals(node) && step.getValue().ended() == null);
    }

    private synchronized Machine started() {
        return Objects.requireNonNull(machine, "the agent has not started");
    }

    @Override
    public void deliver(List<NodeOrder> orders, Blobs blobs) {
        List<NodeReport> repeated = new ArrayList<>();
        Machine parts;
        synchronized (this) {
            if (closed) return;
            parts = Objects.requireNonNull(machine, "the agent has not started");
            for (NodeOrder order : orders) carryOut(parts, order, blobs, repeated);
        }
        repeated.forEach(parts.reports());
    }

    private void carryOut(Machine parts, NodeOrder order, Blobs blobs, List<NodeReport> repeated) {
        var place = new StepPlace(order.node(), order.key());
        Supervision step = steps.get(place);
        if (step == null) {
            begin(parts, place, order, blobs);
            return;
        }
        NodeReport.StepEnded end = step.ended();
        if (end != null) {
            if (order instanceof NodeOrder.Forget) forget(parts, place, end);
            if (order instanceof NodeOrder.Launch || order instanceof NodeOrder.Stop) repeated.add(end);
            return;
        }
        switch (order) {
            case NodeOrder.Stop stop -> step.stop(stop.cause());
            case NodeOrder.Signal signal -> step.tell(Orders.signal(signal.signal(), signal.descendants()));
            case NodeOrder.Pace pace -> step.pace(pace.suspended(), pace.deadline());
            case NodeOrder.Note note -> step.tell(Orders.note(note.text()));
            case NodeOrder.Launch _, NodeOrder.Forget _ -> {} // Its end will be reported, and forgotten then.
        }
    }

    /** Of the orders for a step that is not known here, only these two mean anything. */
    private void begin(Machine parts, StepPlace place, NodeOrder order, Blobs blobs) {
        Supervision step;
        if (order instanceof NodeOrder.Launch launch) {
            var request = new Specs.Request(launch, blobs);
            step = new Supervision(
                    parts, place, place.key().step().isHook() ? Claim.Terms.NONE : request.terms(), request);
        } else if (order instanceof NodeOrder.Stop stop) {
            step = new Supervision(parts, place, Claim.Terms.NONE, null);
            step.stop(stop.cause());
        } else {
            return;
        }
        steps.put(place, step);
        step.start();
    }

    /** The step stays known until its file is gone, so that a repeated order cannot come between the two. */
    private void forget(Machine parts, StepPlace place, NodeReport.StepEnded end) {
        janitor.execute(() -> {
            try {
                if (place.key().step().isHook()) parts.hooks().clearUpAfter(end);
                parts.spool().forget(place);
                if (steps.remove(place) != null && end.leftProcesses()) unkillable.announce(end, config);
            } catch (IOException failure) {
                LOG.log(Level.WARNING, "Cannot remove the claim of " + place + ": " + failure);
            }
        });
    }

    @Override
    public StepChannel attach(StepKey step, String node, Role role, long fromOffset) {
        return new RelayChannel(step.step().isBatch() ? null : find(step, node), role, fromOffset);
    }

    @Override
    public MpiChannel coordinate(StepKey step, String node) {
        Supervision found = step.step().isBatch() ? null : find(step, node);
        return found == null ? MpiChannel.ENDED : found.coordinate();
    }

    @Override
    public Optional<Vitals> vitals(String node) {
        return gauge.read();
    }

    @Override
    public Reading sample(StepKey step, String node) {
        Supervision found = find(step, node);
        return found == null ? Reading.NONE : found.sample();
    }

    /** Waits for a delivery that is under way. */
    private synchronized @Nullable Supervision find(StepKey step, String node) {
        if (closed || machine == null) throw new ClusterStopping();
        return steps.get(new StepPlace(node, step));
    }

    /** Leaves the jobs running, for the next agent to adopt. */
    @Override
    public void close() {
        Machine parts;
        synchronized (this) {
            closed = true;
            parts = machine;
        }
        health.close();
        steps.values().forEach(Supervision::detach);
        if (parts != null) parts.pmixHosts().close();
        if (parts != null) parts.launcher().close();
        janitor.close();
        unkillable.close();
        try {
            for (Supervision step : steps.values()) step.awaitDetached();
        } catch (InterruptedException impatient) {
            Thread.currentThread().interrupt();
        }
    }
}
