package sluice.node.hooks;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import sluice.api.hook.Hook;
import sluice.api.hook.HookVariables;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Hooks;
import sluice.model.environment.JobVariables;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.step.Stdio;
import sluice.model.step.StepId;
import sluice.model.text.Text;
import sluice.node.protocol.Cell;
import sluice.node.protocol.Orders;
import sluice.node.protocol.Spec;
import sluice.node.spool.Claim;
import sluice.node.spool.Spool;
import sluice.node.spool.StepPlace;
import sluice.node.user.Owner;
import sluice.node.user.Owners;

/**
 * Describes a job's Prolog and Epilog to a supervisor, as steps of the daemon's own user. So each runs at most once, and
 * is held to its time limit and has its result kept while no agent is there. Safe across threads.
 */
public final class JobHooks {
    private static final System.Logger LOG = System.getLogger(JobHooks.class.getName());
    private static final String SHELL = "/bin/sh";
    private static final int UMASK = 022;
    private static final int LOGGED_BYTES = 2000;

    /** The programs are its arguments. */
    private static final String RUN_EACH = """
            for program do
              "$program" || { status=$?; echo "$program exited with $status"; exit $status; }
            done""";

    private final Spool spool;
    private final Path outputs;
    private final NodeVariables nodeVariables;
    private final Supplier<ClusterConfig> config;

    public JobHooks(Spool spool, NodeVariables nodeVariables, Supplier<ClusterConfig> config) throws IOException {
        this.spool = spool;
        this.nodeVariables = nodeVariables;
        this.config = config;
        outputs = Files.createDirectories(
                spool.root().resolve("hooks"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** Fails if a program cannot be run. */
    public Spec specOf(NodeOrder.Launch launch) throws IOException {
        var place = new StepPlace(launch.node(), launch.key());
        boolean prolog = launch.key().step().equals(StepId.PROLOG);
        Hooks hooks = config.get().hooks();
        var command = new ArrayList<>(
                List.of(SHELL, "-c", RUN_EACH, launch.key().step().toString()));
        for (String program : Hook.programs(prolog ? hooks.prologs() : hooks.epilogs())) {
            Optional<String> obstacle = Hook.obstacle(program);
            if (obstacle.isPresent()) throw new IOException(program + " " + obstacle.get());
            command.add(program);
        }
        Instant deadline = Instant.now().plus(prolog ? hooks.prologTimeout() : hooks.epilogTimeout());
        var log = new Spec.End(Spec.End.Kind.FILE, 0);
        var output = new Spec.File(
                new Spec.Target(outputOf(place).toString(), "Cannot write to the spool: %s"), Spec.File.Mode.TRUNCATE);
        var exec = new Spec.Exec(command, List.of(SHELL), SHELL + ": %s");
        return new Spec(
                spool.identity(place, Claim.Terms.NONE),
                false,
                Duration.ZERO,
                Duration.ZERO,
                new Orders.Pace(false, deadline, "It was killed at its time limit."),
                "",
                setting(variables(launch, prolog)),
                new Spec.Streams(false, false, new Stdio.WindowSize(0, 0), List.of(output), log),
                Cell.open(hooks.unkillableTimeout()),
                new Spec.Journaling(ByteBuffer.allocate(0), 0),
                ByteBuffer.allocate(0),
                List.of(new Spec.Task(0, "", List.of(Spec.End.NULL, log, log), exec, Map.of())));
    }

    /** Drops the hook's output, having logged the end of it if the hook failed. */
    public void clearUpAfter(NodeReport.StepEnded end) throws IOException {
        var place = new StepPlace(end.node(), end.key());
        Path output = outputOf(place);
        if (!end.exit().succeeded() && Files.exists(output))
            LOG.log(System.Logger.Level.WARNING, place + " failed. It said: " + tail(output));
        Files.deleteIfExists(output);
    }

    private Map<String, String> variables(NodeOrder.Launch launch, boolean prolog) {
        Map<String, String> variables =
                HookVariables.of(launch.job(), launch.clusterName(), prolog ? "prolog_slurmd" : "epilog_slurmd");
        String gpus = launch.step().shares().stream()
                .filter(share -> share.node().equals(launch.node()))
                .flatMap(share -> share.resources().gpus().stream())
                .map(String::valueOf)
                .collect(Collectors.joining(","));
        if (!gpus.isEmpty()) {
            variables.put("SLURM_JOB_GPUS", gpus);
            JobVariables.GPU_DEVICES.forEach(name -> variables.put(name, gpus));
        }
        variables.putAll(nodeVariables.of(launch.node(), launch.clusterName()));
        return variables;
    }

    private static Spec.Setting setting(Map<String, String> variables) {
        return new Spec.Setting(
                new Owner(false, Owners.OWN_UID, 0, List.of()),
                UMASK,
                List.of(),
                new Spec.Target("/", ""),
                "/",
                "",
                List.of(),
                List.of(),
                "SLURM_TASK_PID",
                variables);
    }

    private Path outputOf(StepPlace place) {
        return outputs.resolve(spool.fileOf(place).getFileName());
    }

    private static String tail(Path output) throws IOException {
        try (var file = new RandomAccessFile(output.toFile(), "r")) {
            byte[] end = new byte[(int) Math.min(file.length(), LOGGED_BYTES)];
            file.seek(file.length() - end.length);
            file.readFully(end);
            return Text.decode(end).strip().replaceAll("\\p{Cntrl}+", " ");
        }
    }
}
