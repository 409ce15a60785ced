package sluice.app.failover;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import sluice.app.daemon.Agents;
import sluice.app.daemon.Port;
import sluice.app.home.Build;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.app.home.Role;
import sluice.app.machine.SystemUsers;
import sluice.model.config.Network;
import sluice.model.config.NodeConfig;
import sluice.node.Agent;
import sluice.wire.Uplink;
import sluice.wire.link.Endpoint;
import sluice.wire.uplink.NodeSide;

/** An agent on one home's spool, with its link to the leader. Its jobs get the commands of the home that runs it. */
final class SpoolRunner implements AutoCloseable {
    private static final Duration SERVICE_PATIENCE = Duration.ofSeconds(10);

    private final LockFile lock;
    private final Agent agent;
    private final Uplink uplink;
    private volatile List<String> names;

    /** What the home that runs it provides. */
    record Means(Home home, Build build, Role.Head role, Network network, List<Endpoint> controllers) {}

    private SpoolRunner(LockFile lock, Agent agent, Uplink uplink, List<NodeConfig> nodes) {
        this.lock = lock;
        this.agent = agent;
        this.uplink = uplink;
        names = namesOf(nodes);
    }

    /** Takes over the lock, even if it throws. */
    static SpoolRunner start(Means means, Home spoolHome, LockFile lock, List<NodeConfig> nodes) throws IOException {
        Endpoint listen = Objects.requireNonNull(means.role().listen());
        Endpoint own = Port.reachable(listen);
        SpoolRunner runner = null;
        try {
            String id = spoolHome.id();
            var settings = new Uplink.Settings(
                    means.home().authority().resolve("nodes-" + id),
                    Stream.concat(Stream.of(own), means.controllers().stream()).toList(),
                    new Endpoint(own.host(), 0),
                    means.network());
            Agent agent = Agents.of(means.home(), spoolHome.spool(), means.build(), nodes);
            runner = new SpoolRunner(
                    lock,
                    agent,
                    Uplink.ofController(
                            settings, new SystemUsers(), means.home().authority(), id),
                    nodes);
            runner.connect(listen.host());
            return runner;
        } catch (IOException | RuntimeException failure) {
            if (runner == null) lock.close();
            else runner.close();
            throw failure;
        }
    }

    private void connect(String listenHost) throws IOException {
        agent.start(uplink::report);
        uplink.start(
                new NodeSide(
                        agent,
                        names.getFirst(),
                        () -> names.stream().map(agent::inventory).toList(),
                        agent::knows),
                listenHost);
    }

    void run(List<NodeConfig> nodes) {
        Set<String> before = Set.copyOf(names);
        names = namesOf(nodes);
        names.stream().filter(name -> !before.contains(name)).forEach(agent::recall);
    }

    void awaitService() {
        uplink.awaitLink(SERVICE_PATIENCE);
    }

    @Override
    public void close() throws IOException {
        try (lock;
                agent) {
            uplink.close();
        }
    }

    private static List<String> namesOf(List<NodeConfig> nodes) {
        return nodes.stream().map(NodeConfig::name).toList();
    }
}
