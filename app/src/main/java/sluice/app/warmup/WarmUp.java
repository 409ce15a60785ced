package sluice.app.warmup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import sluice.app.config.ConfFiles;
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
import sluice.node.launch.DryLaunch;
import sluice.store.sqlite.SqliteStore;

/**
 * A JVM runs new code several times more slowly than code that it has seen. So this runs commands, from the socket to
 * the commit, against a scratch cluster of its own. The real cluster sees no job of it, and no process is started.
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

    private final Path socket;
    private long calls;

    private WarmUp(Path socket) {
        this.socket = socket;
    }

    /** Creates the folder and deletes it again. Its path must be short enough for a socket's. */
    public static void run(Path folder, int rounds) throws IOException {
        var users = new SystemUsers();
        users.user("root"); // Links the C library.
        Path socket = Files.createDirectory(folder).resolve("socket");
        ClusterConfig config = SlurmConf.parse("warm-up", Text.encode(CONFIGURATION), new ConfFiles(folder))
                .config();
        var nodes = new InstantNodes(new DryLaunch(folder.resolve("spool"), config.nodes(), users));
        try (var store = SqliteStore.open(folder.resolve("scratch.db").toAbsolutePath());
                var controller = new Controller(config, store.journal(), store.history(), nodes, users);
                var _ = ClientServer.start(socket, serving(controller))) {
            nodes.start(config.nodes(), controller::report);
            controller.start();
            var warmUp = new WarmUp(socket);
            for (int round = 0; round < rounds; round++) warmUp.round();
        } finally {
            Folders.delete(folder);
        }
    }

    private void round() throws IOException {
        String job = call(ROUND.getFirst()).strip();
        for (String line : ROUND.subList(1, ROUND.size())) call(line.replace("JOB", job));
    }

    private String call(String line) throws IOException {
        String id = Long.toHexString(System.currentTimeMillis()) + "-" + calls++;
        return MockCall.run(socket, id, Text.split(line, ' '));
    }

    private static ClientServer.Service serving(Controller controller) {
        return (terminal, caller) -> Commands.run(
                terminal,
                controller.session(
                        new Caller(caller, true), terminal.invocation().id()));
    }
}
