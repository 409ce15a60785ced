package sluice.app.daemon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.Statistics;
import sluice.app.home.Build;
import sluice.app.home.Home;
import sluice.app.home.Role;
import sluice.app.machine.SystemUsers;
import sluice.controller.Callers;
import sluice.controller.Controller;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.user.Caller;
import sluice.model.user.User;
import sluice.node.Agent;
import sluice.store.StoreException;
import sluice.store.sqlite.SqliteStore;
import sluice.wire.link.Endpoint;

/** The store, the controller and this machine's agent, wired together in one JVM; and the port, if it listens. */
public final class LocalCluster implements Station {
    static final Caller DAEMON = new Caller(new User(0, "root", 0, "root"), true);

    private static final Duration ADOPTION_PATIENCE = Duration.ofMinutes(2);

    private final ConfigurationSource source;
    private final SqliteStore store;
    private final Agent agent;
    private final @Nullable Port port;
    private final Controller controller;
    private final Callers callers;
    private final Role.Head role;

    private LocalCluster(Home home, Build build, ConfigurationSource source, Role.Head asked, boolean shared)
            throws IOException {
        this.source = source;
        ClusterConfig config = source.current().cluster();
        Endpoint listen = asked.listen();
        agent = Agents.of(
                home, build, config.nodes().stream().filter(source.hosted()).toList());
        port = listen == null
                ? null
                : new Port(home, listen, new ClusterTerms(shared, home.ownerUid(), config.network()), agent);
        Files.createDirectories(home.state());
        store = SqliteStore.open(home.database());
        controller = new Controller(
                config, store.journal(), store.history(), port == null ? agent : port.nodes(), new SystemUsers());
        store.reserveRoom(); // Only now, so that a state which cannot be loaded is left as it is.
        controller.reconfigureFrom(source::reread, source.hosted());
        controller.giveHooks(home.hookVariables());
        callers = controller.callers(home.ownerUid(), shared);
        agent.start(controller::report);
        controller.start();
        role = port == null || listen == null
                ? asked
                : new Role.Head(
                        new Endpoint(listen.host(), port.open(controller, callers)), asked.name(), asked.submitOnly());
    }

    /** Returns once this machine's nodes have accounted for their jobs, and can take more. The home then remembers it. */
    static LocalCluster open(
            Home home, Build build, Optional<Path> file, Role.Head role, boolean shared, Consumer<String> warn)
            throws IOException {
        var source = new ConfigurationSource(file, role);
        source.current().warnings().forEach(warn);
        Map<Boolean, List<String>> byIsLocal = source.current().cluster().nodes().stream()
                .collect(Collectors.partitioningBy(
                        source.hosted(), Collectors.mapping(NodeConfig::name, Collectors.toList())));
        List<String> local = byIsLocal.getOrDefault(true, List.of());
        List<String> remote = byIsLocal.getOrDefault(false, List.of());
        if (role.name() != null && !role.submitOnly() && local.isEmpty())
            warn.accept("This machine runs no jobs, since the configuration has no node " + role.name() + ".");
        if (role.listen() == null && !remote.isEmpty()) {
            warn.accept("No job can run on " + HostList.fold(remote) + ": only nodes on this machine are run. To let"
                    + " others join, add --listen HOST:PORT. To rehearse one here, give it NodeAddr=127.0.0.1.");
        }
        try {
            var cluster = new LocalCluster(home, build, source, role, shared);
            if (!cluster.controller.awaitNodes(local, ADOPTION_PATIENCE))
                warn.accept("This machine's nodes have not reported yet, so jobs will wait. See " + home.log() + ".");
            source.current().rememberIn(home);
            cluster.role.rememberIn(home);
            return cluster;
        } catch (StoreException e) {
            String cause = String.valueOf(e.getMessage());
            String path = home.database().toString();
            throw new Refused(Code.STORE_FAILED, cause, cause.contains(path) ? "" : "The database is " + path + ".");
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts the main thread", e);
        }
    }

    @Override
    public Cluster seenBy(User user, String invocationId, BooleanSupplier resumable) {
        return callers.local(user, invocationId);
    }

    @Override
    public Optional<Controller> controller() {
        return Optional.of(controller);
    }

    @Override
    public DaemonFacts.State state() {
        Endpoint listen = role.listen();
        var link = new DaemonFacts.Link(
                listen == null ? "" : Port.reachable(listen).toString(), "", "", false);
        return stateOf(controller, source.current(), source.current().digest(), role, link);
    }

    public static DaemonFacts.State stateOf(
            Controller controller, Configuration inForce, String digest, Role.Head role, DaemonFacts.Link link) {
        Cluster cluster = controller.session(DAEMON, "");
        Statistics.Jobs jobs = cluster.statistics().jobs();
        return new DaemonFacts.State(
                inForce.summary(cluster.config().nodes()), digest, role.format(), jobs.running(), jobs.pending(), link);
    }

    @Override
    public void close() {
        try (store;
                agent;
                controller) {
            if (port != null) port.close();
        }
    }
}
