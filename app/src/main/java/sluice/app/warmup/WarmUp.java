package sluice.app.warmup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import sluice.api.RequestIds;
import sluice.api.Users;
import sluice.app.config.ConfFiles;
import sluice.app.home.Build;
import sluice.app.home.Folders;
import sluice.app.machine.SystemUsers;
import sluice.cli.Commands;
import sluice.cli.client.ClientServer;
import sluice.cli.client.MockCall;
import sluice.controller.Controller;
import sluice.model.config.ClusterConfig;
import sluice.model.config.SlurmConf;
import sluice.model.text.Text;
import sluice.model.user.Caller;
import sluice.node.Agent;
import sluice.node.AgentSettings;
import sluice.node.launch.DryLaunch;
import sluice.store.sqlite.SqliteStore;

/**
 * A JVM runs new code several times more slowly than code that it has seen. So this runs commands, from the socket to
 * the commit, against a scratch cluster of its own. The real cluster sees no job of it. Its only processes are
 * those of a last few steps, which an agent of its own runs.
 */
public final class WarmUp {
    /** Read from text, so that the build's start-up cache has the parser too. */
    private static final String CONFIGURATION = """
            SelectTypeParameters=CR_Core_Memory
            DefMemPerCPU=100
            NodeName=warm[1-2] CPUs=4 RealMemory=1024
            PartitionName=main Nodes=warm[1-2] Default=YES MaxTime=1-0
            """;

    /** JOB stands for the id that the round's first command printed. */
    private static final List<String> ROUND = List.of(
            "sbatch --parsable --hold --output /dev/null --wrap true",
            "sbatch --parsable --dependency=afterok:JOB --wrap true",
            "sbatch --parsable -n1 --mem=100M --wrap true",
            "sbatch --array=1-9 job.sh",
            "sbatch --hold --job-name=wrap job.sh",
            "squeue",
            "squeue --jobs JOB",
            "squeue --noheader --jobs JOB --format %i,%T",
            "sacct -nP --jobs JOB --format jobid,state",
            "scontrol show job JOB",
            "scontrol release JOB",
            "sbatch --wait job.sh",
            "srun true",
            "srun -n8 true",
            "sacct --jobs JOB",
            "sinfo",
            "scancel --name wrap");

    /** Should the daemon be killed meanwhile, the time limit ends the supervisor. */
    private static final String REAL_STEP = "srun --time=1 /bin/sh -c true";

    private static final int REAL_STEPS_A_ROUND = 3;

    private final Path folder;
    private final Path socket;
    private final Build build;
    private final int rounds;
    private final Users users = new SystemUsers();
    private long calls;
    private volatile boolean stopped;

    /** The folder's path must be short enough for a socket's. */
    public WarmUp(Path folder, Build build, int rounds) {
        this.folder = folder;
        this.build = build;
        this.rounds = rounds;
        socket = folder.resolve("socket");
    }

    /** Creates the folder and deletes it again. */
    public void run() throws IOException {
        users.user("root"); // Links the C library.
        Files.createDirectory(folder);
        try {
            ClusterConfig config = SlurmConf.parse("warm-up", Text.encode(CONFIGURATION), new ConfFiles(folder))
                    .config();
            runCommands(config);
            runSteps(config);
        } finally {
            Folders.delete(folder);
        }
    }

    /** Returns once no process of the warm-up is left, and none will be started. */
    public void stop() {
        stopped = true;
        synchronized (this) {
            // A step that is under way takes milliseconds.
        }
    }

    private void runCommands(ClusterConfig config) throws IOException {
        var nodes = new InstantNodes(new DryLaunch(folder.resolve("dry"), config.nodes(), users));
        try (var store = SqliteStore.open(folder.resolve("commands.db").toAbsolutePath());
                var controller = new Controller(config, store.journal(), store.history(), nodes, users);
                var _ = ClientServer.start(socket, serving(controller))) {
            nodes.start(config.nodes(), controller::report);
            controller.start();
            for (int round = 0; round < rounds; round++) {
                String job = call(ROUND.getFirst()).strip();
                for (String line : ROUND.subList(1, ROUND.size())) call(line.replace("JOB", job));
            }
        }
    }

    private synchronized void runSteps(ClusterConfig config) throws IOException {
        if (stopped) return;
        Path spool = folder.resolve("spool").toAbsolutePath();
        try (var store = SqliteStore.open(folder.resolve("steps.db").toAbsolutePath());
                var agent = new Agent(
                        new AgentSettings(spool, build.supervisor(), config.nodes(), Map.of(), spool, users));
                var controller = new Controller(config, store.journal(), store.history(), agent, users);
                var _ = ClientServer.start(socket, serving(controller))) {
            agent.start(controller::report);
            controller.start();
            for (int step = 0; step < REAL_STEPS_A_ROUND * rounds && !stopped; step++) call(REAL_STEP);
        }
    }

    private String call(String line) throws IOException {
        return MockCall.run(socket, RequestIds.named(Instant.now(), "-" + calls++), Text.split(line, ' '));
    }

    private static ClientServer.Service serving(Controller controller) {
        return (terminal, caller) -> Commands.run(
                terminal,
                controller.session(
                        new Caller(caller, true), terminal.invocation().id()));
    }
}
