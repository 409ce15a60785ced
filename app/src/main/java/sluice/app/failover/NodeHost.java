package sluice.app.failover;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.ClusterStopping;
import sluice.api.RequestIds;
import sluice.app.daemon.ConfigurationSource;
import sluice.app.home.Build;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.app.home.Role;
import sluice.app.machine.SystemUsers;
import sluice.model.command.Command;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.hostlist.HostList;
import sluice.model.node.Hosting;
import sluice.model.user.User;
import sluice.wire.Uplink;

/**
 * Runs the nodes that the configuration puts on this machine. The leader binds each to one home's spool, and a lock gives
 * that spool to one agent. So where two homes are on one machine, the second agent takes over when the first has ended.
 */
final class NodeHost implements AutoCloseable {
    private static final Duration ROUND = Duration.ofMillis(400);

    /** Unless the configuration changes, offers are made only once in so many rounds. */
    private static final int ROUNDS_AN_OFFER = 10;

    private static final System.Logger LOG = System.getLogger(NodeHost.class.getName());

    private final Home home;
    private final String homeId;
    private final Build build;
    private final Role.Head role;
    private final Uplink uplink;
    private final User owner;
    private final Predicate<NodeConfig> onThisMachine;
    private final @Nullable NodeConfig machine;
    private volatile boolean settled;

    // Guarded by this.
    private final Map<String, SpoolRunner> runners = new HashMap<>();
    private boolean closed;

    NodeHost(Home home, Build build, Role.Head role, Uplink uplink) throws IOException {
        this.home = home;
        this.build = build;
        this.role = role;
        this.uplink = uplink;
        homeId = home.id();
        String uid = Integer.toUnsignedString(home.ownerUid());
        owner = new SystemUsers().user(uid).orElseThrow();
        var detected = new ConfigurationSource(Optional.empty(), role);
        onThisMachine = detected.hosted();
        machine = detected.current().cluster().nodes().stream().findFirst().orElse(null);
    }

    void start() {
        Thread.ofPlatform().daemon().name("node-host").start(this::run);
    }

    /** Whether the nodes that it could run at its start are in service. */
    boolean isSettled() {
        return settled;
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        for (SpoolRunner runner : runners.values()) runner.close();
    }

    @SuppressWarnings("ReferenceEquality") // A configuration that has not changed is the same object.
    private void run() {
        ClusterConfig offeredFor = null;
        List<Hosting> hostings = List.of();
        String complaint = "";
        for (long round = 0; Files.exists(home.folder()); round++) {
            try {
                Cluster cluster = uplink.session(owner, RequestIds.fresh(Instant.now()), () -> false);
                ClusterConfig config = cluster.config();
                if (config != offeredFor || round % ROUNDS_AN_OFFER == 0) {
                    hostings = cluster.execute(
                                    "host",
                                    new Command.Host(homeId, home.folder().toString(), wanted(config), machine))
                            .hostings();
                    offeredFor = config;
                }
                List<SpoolRunner> running = runAll(cluster.config(), hostings);
                if (!settled) running.forEach(SpoolRunner::awaitService);
                settled = true;
                complaint = "";
            } catch (ClusterStopping _) {
                return;
            } catch (IOException | RuntimeException failure) {
                if (!complaint.equals(failure.toString()))
                    LOG.log(Level.WARNING, "This machine's nodes wait: " + failure);
                complaint = failure.toString();
            }
            LockSupport.parkNanos(ROUND.toNanos());
        }
        // Nothing else could stop it now.
        LOG.log(Level.ERROR, "The home has been deleted, so its agent ends.");
        System.exit(1);
    }

    private List<String> wanted(ClusterConfig config) {
        return config.nodes().stream()
                .filter(onThisMachine)
                .map(NodeConfig::name)
                .toList();
    }

    private synchronized List<SpoolRunner> runAll(ClusterConfig config, List<Hosting> hostings) throws IOException {
        if (closed) throw new ClusterStopping();
        Set<String> wanted = Set.copyOf(wanted(config));
        Map<String, List<Hosting>> byHome =
                hostings.stream().collect(Collectors.groupingBy(Hosting::home, HashMap::new, Collectors.toList()));
        byHome.entrySet()
                .removeIf(group -> !group.getKey().equals(homeId)
                        && (group.getValue().stream().map(Hosting::node).noneMatch(wanted::contains)
                                || !Home.hasId(
                                        Path.of(group.getValue().getFirst().folder()), group.getKey())));
        for (String id : List.copyOf(runners.keySet())) {
            if (!byHome.containsKey(id))
                Objects.requireNonNull(runners.remove(id)).close();
        }
        for (var group : byHome.entrySet()) {
            Set<String> names = group.getValue().stream().map(Hosting::node).collect(Collectors.toSet());
            List<NodeConfig> nodes = config.nodes().stream()
                    .filter(node -> names.contains(node.name()))
                    .toList();
            String id = group.getKey();
            SpoolRunner runner = runners.get(id);
            if (runner != null) {
                runner.run(nodes);
            } else if (!nodes.isEmpty()) {
                Home spoolHome = id.equals(homeId)
                        ? home
                        : new Home(Path.of(group.getValue().getFirst().folder()));
                Optional<LockFile> lock = LockFile.tryTake(spoolHome.spoolLock());
                if (lock.isEmpty()) continue;
                runners.put(
                        id,
                        SpoolRunner.start(
                                new SpoolRunner.Means(home, build, role, config.network(), uplink.controllers()),
                                spoolHome,
                                lock.get(),
                                nodes));
                LOG.log(
                        Level.INFO,
                        "Running "
                                + HostList.fold(
                                        nodes.stream().map(NodeConfig::name).toList()) + " from " + spoolHome.spool()
                                + ".");
            }
        }
        return List.copyOf(runners.values());
    }
}
