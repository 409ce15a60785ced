package sluice.node;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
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
import sluice.node.confine.Confiner;
import sluice.node.hooks.HealthChecks;
import sluice.node.hooks.JobHooks;
import sluice.node.hooks.NodeVariables;
import sluice.node.hooks.UnkillableSteps;
import sluice.node.launch.Specs;
import sluice.node.pmix.Hosts;
import sluice.node.pmix.Libpmix;
import sluice.node.spool.Claim;
import sluice.node.spool.Room;
import sluice.node.spool.Scripts;
import sluice.node.spool.Spool;
import sluice.node.spool.StepPlace;
import sluice.node.steps.Docket;
import sluice.node.user.Owners;

/**
 * Runs the steps of this machine's nodes, each under a supervisor that outlives it. It keeps nothing that the spool does not
 * have, so it may be killed at any instant, and the next one carries on.
 */
public final class Agent implements Nodes, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Agent.class.getName());

    private final AgentSettings settings;
    private final Room room;
    private final VitalsGauge gauge = new VitalsGauge();
    private final Docket<Supervision> steps = new Docket<>();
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
        room = new Room(settings.spool(), () -> inventories().forEach(started().reports()));
        settings.nodes().forEach(node -> hosted.add(node.name()));
        hookVariables = new NodeVariables(settings.forcedVariables(), settings.commands());
        unkillable = new UnkillableSteps(hookVariables);
        health = new HealthChecks(hookVariables, hosted, steps::isBusy);
    }

    /** Adopts what the spool holds, and reports one inventory a node before anything else. Reports come on any thread. */
    public void start(Consumer<NodeReport> reports) throws IOException {
        var spool = new Spool(settings.spool(), settings.bootId());
        var launcher = new Launcher(settings.supervisor(), spool.root());
        launcher.running();
        try {
            var scripts = new Scripts(spool, room);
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
            adopt(new Machine(spool, room, scripts, specs, hooks, confiner, launcher, hosts, reports));
        } catch (IOException | RuntimeException failure) {
            launcher.close();
            throw failure;
        }
    }

    private void adopt(Machine parts) throws IOException {
        Map<StepPlace, Claim> claims = new HashMap<>();
        List<StepPlace> lost = new ArrayList<>();
        for (StepPlace place : parts.spool().claimed()) {
            Claim claim = parts.spool().inspect(place);
            claims.put(place, claim);
            if (claim instanceof Claim.Held(Claim.Terms terms)) parts.confiner().adopt(place, terms.cpus());
            if (claim instanceof Claim.Lost) lost.add(place);
        }
        List<Supervision> adopted = steps.adopt(claims, new Site(parts), Instant.now());
        parts.confiner().sweep();
        parts.spool().clearUpAfter(lost);
        parts.scripts().dropUnused();
        synchronized (this) {
            machine = parts;
        }
        parts.confiner().publishRules();
        for (NodeConfig node : settings.nodes()) parts.reports().accept(inventory(node.name()));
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
        return steps.inventory(node, settings.bootId()).withTrouble(room.trouble());
    }

    /** Whether the step was launched on the node, and is not yet forgotten. */
    public boolean knows(StepKey step, String node) {
        return steps.find(new StepPlace(node, step)) != null;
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
            var site = new Site(parts);
            for (NodeOrder order : orders) {
                if (order.holdsIn(settings.bootId()))
                    steps.carryOut(order, blobs, site).ifPresent(repeated::add);
            }
        }
        repeated.forEach(parts.reports());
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
        return steps.find(new StepPlace(node, step));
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
        room.close();
        steps.all().forEach(Supervision::detach);
        if (parts != null) parts.pmixHosts().close();
        if (parts != null) parts.launcher().close();
        janitor.close();
        unkillable.close();
        try {
            for (Supervision step : steps.all()) step.awaitDetached();
        } catch (InterruptedException impatient) {
            Thread.currentThread().interrupt();
        }
    }

    private final class Site implements Docket.Site<Supervision> {
        private final Machine parts;

        Site(Machine parts) {
            this.parts = parts;
        }

        @Override
        public Supervision toLaunch(StepPlace place, NodeOrder.Launch launch, Blobs blobs) {
            var request = new Specs.Request(launch, blobs);
            return new Supervision(
                    parts, place, place.key().step().isHook() ? Claim.Terms.NONE : request.terms(), request);
        }

        @Override
        public Supervision toFollow(StepPlace place, Claim.Terms terms) {
            return new Supervision(parts, place, terms, null);
        }

        @Override
        public Supervision over(StepPlace place, NodeReport.StepEnded end) {
            return new Supervision(parts, place, end);
        }

        @Override
        public void forget(StepPlace place, NodeReport.StepEnded end) {
            janitor.execute(() -> {
                try {
                    if (place.key().step().isHook()) parts.hooks().clearUpAfter(end);
                    parts.spool().forget(place);
                    if (steps.drop(place, end) && end.leftProcesses()) unkillable.announce(end, config);
                } catch (IOException failure) {
                    LOG.log(Level.WARNING, "Cannot remove the claim of " + place + ": " + failure);
                }
            });
        }
    }
}
