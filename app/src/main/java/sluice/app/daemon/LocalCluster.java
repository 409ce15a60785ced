package sluice.app.daemon;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.api.hook.Hook;
import sluice.app.home.Build;
import sluice.app.home.Home;
import sluice.app.machine.Machine;
import sluice.app.machine.SystemUsers;
import sluice.controller.Controller;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.user.Caller;
import sluice.model.user.User;
import sluice.node.Agent;
import sluice.node.AgentSettings;
import sluice.store.StoreException;
import sluice.store.sqlite.SqliteStore;

/** The store, the controller and this machine's agent, wired together in one JVM. */
final class LocalCluster implements AutoCloseable {
    private static final Duration ADOPTION_PATIENCE = Duration.ofMinutes(2);
    private static final Caller DAEMON = new Caller(new User(0, "root", 0, "root"), true);

    private final SqliteStore store;
    private final Agent agent;
    private final Controller controller;

    private LocalCluster(SqliteStore store, Agent agent, Controller controller) {
        this.store = store;
        this.agent = agent;
        this.controller = controller;
    }

    /** Returns once this machine's nodes have accounted for their jobs, and can take more. */
    static LocalCluster open(Home home, Build build, ConfigurationSource source, Consumer<String> warn)
            throws IOException {
        ClusterConfig config = source.current().cluster();
        Map<Boolean, List<NodeConfig>> byIsLocal = config.nodes().stream()
                .collect(Collectors.partitioningBy(Machine.here().hosts()));
        List<NodeConfig> local = byIsLocal.getOrDefault(true, List.of());
        List<NodeConfig> remote = byIsLocal.getOrDefault(false, List.of());
        if (!remote.isEmpty()) {
            warn.accept("No job can run on " + HostList.fold(names(remote))
                    + ": only nodes on this machine are run. To rehearse one here, give it NodeAddr=127.0.0.1.");
        }
        Map<String, String> wayHome = Map.of("SLUICE_HOME", home.folder().toString());
        var agent = new Agent(new AgentSettings(
                home.spool(), build.supervisor(), local, wayHome, home.commands(), new SystemUsers()));
        try {
            var store = SqliteStore.open(Files.createDirectories(home.state()).resolve("sluice.db"));
            var controller = new Controller(config, store.journal(), store.history(), agent, new SystemUsers());
            controller.reconfigureFrom(source::reread, Machine.here().hosts());
            controller.giveHooks(
                    Map.of("SLUICE_HOME", home.folder().toString(), "PATH", home.commands() + ":" + Hook.SEARCH_PATH));
            agent.start(controller::report);
            controller.start();
            if (!controller.awaitNodes(names(local), ADOPTION_PATIENCE)) {
                warn.accept("This machine's nodes have not reported yet, so jobs will wait. See " + home.log() + ".");
            }
            return new LocalCluster(store, agent, controller);
        } catch (StoreException e) {
            throw new Refused(Code.STORE_FAILED, String.valueOf(e.getMessage()), "");
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts the main thread", e);
        }
    }

    Cluster seenBy(Caller caller, String invocationId) {
        return controller.session(caller, invocationId);
    }

    List<JobView> queue() {
        return seenBy(DAEMON, "").queue();
    }

    @Override
    public void close() {
        try (store;
                agent) {
            controller.close();
        }
    }

    private static List<String> names(List<NodeConfig> nodes) {
        return nodes.stream().map(NodeConfig::name).toList();
    }
}
