package sluice.app.web;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import sluice.api.Cluster;
import sluice.api.Users;
import sluice.app.Sandbox;
import sluice.app.config.ConfFiles;
import sluice.app.home.Folders;
import sluice.app.scale.SimulatedNodes;
import sluice.cli.sbatch.OrderReader;
import sluice.controller.Callers;
import sluice.controller.Controller;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.SlurmConf;
import sluice.model.text.Text;
import sluice.model.user.User;
import sluice.node.user.FileReaders;
import sluice.store.sqlite.SqliteStore;
import sluice.web.Backend;
import sluice.web.WebServer;
import sluice.web.access.Tokens;

/**
 * A shared cluster and its web server in the test's own JVM, with made-up users. Its nodes start no process: a job runs
 * until {@link #endOldestJob}. For real jobs and their output, use a {@code TestCluster} and {@link Api#of}.
 */
public final class TestSite implements AutoCloseable {
    public static final User ROOT = new User(0, "root", 0, "root");
    public static final User ADA = new User(70_001, "ada", 100, "users");
    public static final User BOB = new User(70_002, "bob", 100, "users");

    public static final String CONFIGURATION = """
            GresTypes=gpu
            DefMemPerCPU=100
            NodeName=n[1-2] CPUs=4 RealMemory=8000 Gres=gpu:2
            PartitionName=main Nodes=n[1-2] Default=YES
            PartitionName=short Nodes=n1 MaxTime=10
            """;

    private final Path folder = Files.createTempDirectory("sluice-site");
    private final SimulatedNodes nodes = new SimulatedNodes();
    private final SecretFiles secrets = new SecretFiles(folder.resolve("web"));
    private final SqliteStore store = SqliteStore.open(folder.resolve("sluice.db"));
    private final Controller controller;
    private final Callers callers;
    private final Tokens tokens;
    private final WebServer server;
    private volatile Duration ahead = Duration.ZERO;

    private TestSite(String slurmConf) throws IOException, InterruptedException {
        ClusterConfig config = SlurmConf.parse("slurm.conf", Text.encode(slurmConf), new ConfFiles(folder))
                .config();
        var users = new MadeUpUsers();
        controller = new Controller(config, store.journal(), store.history(), nodes, users);
        callers = controller.callers(ROOT.uid(), true);
        List<String> names = config.nodes().stream().map(NodeConfig::name).toList();
        nodes.register(names, controller::report);
        controller.start();
        controller.awaitNodes(names, Duration.ofMinutes(2));
        InstantSource clock = () -> Instant.now().plus(ahead);
        tokens = new Tokens(secrets, clock);
        var backend = new Backend(
                "login",
                callers::local,
                users,
                user -> "/home/" + user.name(),
                new OrderReader("login"),
                new FileReaders(users, Sandbox.DIST.resolve("libexec/sluice-supervisor")),
                tokens,
                clock);
        server = WebServer.start(
                backend,
                new WebServer.Listening(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null, List.of(), 1024));
    }

    public static TestSite start() {
        return start(CONFIGURATION);
    }

    public static TestSite start(String slurmConf) {
        return Sandbox.unchecked(() -> new TestSite(slurmConf));
    }

    public String url() {
        return "http://127.0.0.1:" + server.port();
    }

    public String token(User user) {
        return tokens.issue(user, Duration.ofHours(1)).text();
    }

    public String loginLink(User user) {
        return url() + server.loginPath(user, Duration.ofHours(1));
    }

    public Api as(User user) {
        return Api.anonymous(url()).bearing(token(user));
    }

    /** Past the server. */
    public Cluster cluster(User user) {
        return callers.local(user, UUID.randomUUID().toString());
    }

    /** With success. False if none runs. */
    public boolean endOldestJob() {
        return nodes.endOldest(controller::report);
    }

    /** The server's clock alone. */
    void setClockAhead(Duration by) {
        ahead = by;
    }

    SecretFiles secrets() {
        return secrets;
    }

    @Override
    public void close() throws IOException {
        try (store;
                controller) {
            server.close();
        } finally {
            Folders.delete(folder);
        }
    }

    private static final class MadeUpUsers implements Users {
        @Override
        public Optional<User> user(String nameOrUid) {
            return Stream.of(ROOT, ADA, BOB)
                    .filter(user -> nameOrUid.equals(user.name()) || nameOrUid.equals(Integer.toString(user.uid())))
                    .findFirst();
        }

        @Override
        public OptionalInt gid(String nameOrGid) {
            return nameOrGid.equals(ADA.group()) ? OptionalInt.of(ADA.gid()) : OptionalInt.empty();
        }

        @Override
        public Set<Integer> groups(User user) {
            return Set.of(user.gid());
        }
    }
}
