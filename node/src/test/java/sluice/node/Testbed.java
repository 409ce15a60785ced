package sluice.node;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.model.blob.Blob;
import sluice.model.blob.BlobId;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Gres;
import sluice.model.job.Job;
import sluice.model.job.JobBuilder;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.Origin;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.job.Work;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.resource.Allocation;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.step.Program;
import sluice.model.step.ProgramBuilder;
import sluice.model.step.Stdio;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StepShare;
import sluice.model.step.StepSpec;
import sluice.model.step.StopCause;
import sluice.model.text.Bytes;
import sluice.model.text.Text;
import sluice.model.time.TimeLimit;
import sluice.model.user.User;
import sluice.node.user.Owners;

/** A real agent and the real supervisor, with the test in the controller's place. Node n2 has two GPUs. */
@Timeout(90)
abstract class Testbed {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final Duration NEVER = Duration.ofHours(1);
    static final Path SUPERVISOR = Path.of(System.getProperty("supervisor", "target/native/sluice-supervisor"))
            .toAbsolutePath();

    /** Shell code that leaves three processes which are hard to find, and writes their ids to the file "strays". */
    static final String LEAVE_STRAYS = """
            sleep 300 & echo $! >>pids
            (sleep 300 & echo $! >>pids)
            env -i setsid /bin/sh -c 'echo $$ >daemon; exec /bin/sleep 300' &
            until [ -s daemon ]; do sleep 0.01; done
            cat daemon >>pids; mv pids strays
            """;

    static final String AWAIT_GO = "until [ -e go ]; do sleep 0.01; done\n";

    @TempDir
    Path work;

    Path spool;
    Agent agent;
    final List<NodeReport> reports = new CopyOnWriteArrayList<>();
    final Map<String, String> environment = new HashMap<>(Map.of("PATH", "/usr/bin:/bin"));
    Duration killWait = NEVER;
    Duration samplingInterval = NEVER;
    Instant deadline;
    Path machineRoot = Path.of("/");
    ClusterConfig config = ClusterConfig.DEFAULTS;
    NodeShare batchShare = new NodeShare("n1", 1, 2, 0, List.of());
    User owner = new User(Owners.OWN_UID, "ada", 100, "users");

    private final Map<BlobId, Bytes> blobs = new ConcurrentHashMap<>();
    private final Set<NodeOrder.Stop> cleanUp = new HashSet<>();
    private int lastJob;

    @BeforeEach
    void startFirstAgent() throws IOException {
        work = work.toRealPath();
        spool = work.resolve("spool");
        startAgent("boot-1");
    }

    @AfterEach
    void leaveNothingRunning() throws Exception {
        agent.close();
        startAgent("boot-1");
        agent.deliver(List.copyOf(cleanUp), blobs::get);
        for (NodeOrder.Stop stop : cleanUp) endOf(stop);
        agent.close();
    }

    /** Returns the inventory of n1. */
    NodeReport.Inventory startAgent(String bootId) throws IOException {
        reports.clear();
        var nodes = List.of(
                NodeConfig.local("n1", 4, 1000), NodeConfig.local("n2", 4, 1000).withGres(Gres.parseList("gpu:2")));
        agent = new Agent(new AgentSettings(
                spool,
                SUPERVISOR,
                nodes,
                Map.of("SLUICE_HOME", "/the/home"),
                work.resolve("commands"),
                new KnownUsers(),
                machineRoot,
                bootId));
        agent.configure(config);
        agent.start(reports::add);
        return (NodeReport.Inventory) reports.getFirst();
    }

    void deliver(NodeOrder... orders) {
        for (NodeOrder order : orders) cleanUp.add(stop(order, StopCause.ABANDONED));
        agent.deliver(List.of(orders), blobs::get);
    }

    NodeOrder.Launch run(NodeOrder.Launch launch) {
        deliver(launch);
        return launch;
    }

    static NodeOrder.Stop stop(NodeOrder step, StopCause cause) {
        return new NodeOrder.Stop(step.node(), step.key(), cause);
    }

    NodeOrder.Launch batch(String lines) {
        return batch("#!/bin/sh\n" + lines, batch -> batch);
    }

    /** A batch step on n1 whose output goes to the file "out". */
    NodeOrder.Launch batch(String script, UnaryOperator<Work.Batch> change) {
        var batch = new Work.Batch(null, List.of(), "/dev/null", "out", null, false, false, 022, List.of());
        NodeShare share = batchShare;
        Job job = job(change.apply(batch), List.of(share))
                .withScript(store(new Blob(Bytes.of(script))))
                .withEnvironment(store(Blob.ofEnvironment(environment)));
        var key = new StepKey(job.id(), 0, StepId.BATCH);
        return launch(
                "n1", job, Step.starting(key, null, null, List.of(new StepShare(share, List.of(0))), Instant.now()));
    }

    NodeOrder.Launch step(int tasks, String lines) {
        return step(tasks, lines, program -> program);
    }

    NodeOrder.Launch step(int tasks, String lines, UnaryOperator<Program> change) {
        var share = new StepShare(
                new NodeShare("n1", tasks, tasks, 0, List.of()),
                IntStream.range(0, tasks).boxed().toList());
        return step("n1", List.of(share), change.apply(program("sh", "-c", lines)));
    }

    NodeOrder.Launch step(String node, List<StepShare> shares, Program program) {
        Job job = job(
                new Work.Interactive(true),
                shares.stream().map(StepShare::resources).toList());
        var spec = new StepSpec(
                "sh", StepSpec.Kind.TASKS, Resources.NONE, false, false, null, TimeLimit.UNLIMITED, "", program);
        var key = new StepKey(job.id(), 0, new StepId(0));
        return launch(
                node, job, Step.starting(key, spec, store(Blob.ofEnvironment(environment)), shares, Instant.now()));
    }

    Program program(String... words) {
        return ProgramBuilder.builder()
                .commands(List.of(new Program.TaskCommand(null, List.of(words), false)))
                .workDirectory(work.toString())
                .umask(022)
                .limits(List.of())
                .stdio(Stdio.RELAYED)
                .build();
    }

    private Job job(Work what, List<NodeShare> shares) {
        return JobBuilder.builder()
                .id(new JobId(++lastJob))
                .owner(owner)
                .spec(JobSpec.plain("probe", new Origin("desk", work.toString(), "", 1), what))
                .phase(new Phase.Running(Run.starting(new Allocation("main", shares), Instant.now())))
                .build();
    }

    private NodeOrder.Launch launch(String node, Job job, Step step) {
        return new NodeOrder.Launch(node, job, step, List.of(), deadline, "testbed", killWait, samplingInterval);
    }

    private BlobId store(Blob blob) {
        blobs.put(blob.id(), blob.content());
        return blob.id();
    }

    List<NodeReport.StepEnded> endsOf(NodeOrder step) {
        return reports.stream()
                .flatMap(report -> switch (report) {
                    case NodeReport.Unhealthy _ -> Stream.empty();
                    case NodeReport.Inventory inventory -> inventory.ended().stream();
                    case NodeReport.StepEnded ended -> Stream.of(ended);
                })
                .filter(ended -> ended.key().equals(step.key()) && ended.node().equals(step.node()))
                .toList();
    }

    NodeReport.StepEnded endOf(NodeOrder step) throws Exception {
        await("the end of " + step.key(), () -> !endsOf(step).isEmpty());
        return endsOf(step).getFirst();
    }

    /** Runs a batch step to its end, and returns its output. */
    String outputOf(NodeOrder.Launch launch) throws Exception {
        endOf(run(launch));
        return read("out");
    }

    String read(String file) throws IOException {
        return Text.decode(Files.readAllBytes(work.resolve(file)));
    }

    Path write(String file, String content) throws IOException {
        Path path = Files.write(work.resolve(file), Text.encode(content));
        assertTrue(path.toFile().setExecutable(true));
        return path;
    }

    /** Waits for a whole line in the file. */
    String awaitFile(String file) throws Exception {
        await(file, () -> Files.exists(work.resolve(file)) && read(file).endsWith("\n"));
        return read(file).strip();
    }

    List<Long> awaitPids(String file) throws Exception {
        return awaitFile(file).lines().map(Long::valueOf).toList();
    }

    /** The letter that ps shows; Z also for one that is gone. */
    static char stateOf(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"), StandardCharsets.ISO_8859_1);
            char state = stat.charAt(stat.lastIndexOf(')') + 2);
            return state == 'X' ? 'Z' : state;
        } catch (IOException gone) {
            return 'Z';
        }
    }

    static void assertDead(List<Long> pids) {
        assertFalse(pids.isEmpty());
        for (long pid : pids) assertEquals('Z', stateOf(pid), "process " + pid);
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        Instant limit = Instant.now().plus(PATIENCE);
        while (!condition.call()) {
            if (Instant.now().isAfter(limit)) fail("Still waiting for " + what);
            LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
        }
    }
}
