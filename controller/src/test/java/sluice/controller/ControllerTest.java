package sluice.controller;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.api.Cluster;
import sluice.api.Nodes;
import sluice.api.Statistics;
import sluice.controller.writer.Input;
import sluice.controller.writer.Writer;
import sluice.model.array.ArraySpec;
import sluice.model.blob.Blob;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.dependency.Dependency;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobSpec;
import sluice.model.job.JobState;
import sluice.model.job.Origin;
import sluice.model.job.Timing;
import sluice.model.job.Work;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.refusal.Refused;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.model.step.Usage;
import sluice.model.text.Bytes;
import sluice.model.time.TimeLimit;
import sluice.model.user.Caller;
import sluice.model.user.User;
import sluice.store.sqlite.SqliteStore;

/** The writer, the core and the real store, with the test as the node. */
class ControllerTest {
    private static final ClusterConfig CONFIG = ClusterConfig.detected(NodeConfig.local("n1", 4, 1000));
    private static final Caller ADA = new Caller(new User(1000, "ada", 1000, "lab"), true);
    private static final Instant LONG_AGO = Instant.parse("2020-01-01T00:00:00Z");
    private static final Blob SCRIPT = new Blob(Bytes.of("#!/bin/sh\n"));
    private static final JobSpec ONE_MINUTE = JobSpec.plain(
                    "job",
                    new Origin("login", "/", "sbatch", 1),
                    new Work.Batch(null, List.of(), "/dev/null", "out", null, false, false, 0, List.of()))
            .withTiming(Timing.NONE.limitedTo(new TimeLimit(1)));
    private static final StepKey FIRST = new StepKey(new JobId(1), 0, StepId.BATCH);

    private SqliteStore store;
    private Writer writer;

    @BeforeEach
    void open(@TempDir Path folder) {
        store = SqliteStore.open(folder.resolve("state.db"));
        writer = new Writer(CONFIG, store.journal(), (_, _) -> {}, LONG_AGO);
        writer.process(List.of(new Input.Report(inventory(List.of()))), LONG_AGO);
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void inputsOnWhichTheCoreThrowsFailAlone() {
        Input.Request before = submit("before", ONE_MINUTE);
        Input.Request broken = submit("broken", ONE_MINUTE.withResources(null));
        Input.Request after = submit("after", ONE_MINUTE);
        var brokenReport = new Input.Report(NodeReport.StepEnded.without("n1", null, LONG_AGO, StopCause.LOST));
        writer.process(List.of(before, broken, brokenReport, after), LONG_AGO);
        for (int retry = 0; retry < 2; retry++) writer.process(List.of(), LONG_AGO);
        assertInstanceOf(Refused.class, broken.answer().exceptionNow());
        assertEquals(
                new Reply.Submitted(new JobId(1), List.of()), before.answer().resultNow());
        assertEquals(
                new Reply.Submitted(new JobId(2), List.of()), after.answer().resultNow());
    }

    @Test
    @Timeout(60)
    void anotherUserWaitsBehindOnlySoManyRequestsOfAFlood() throws InterruptedException {
        var bob = new Caller(new User(1001, "bob", 1001, "lab"), false);
        Command<?> command = submit("", ONE_MINUTE).command();
        try (var loop = new WriterLoop(writer, InstantSource.fixed(LONG_AGO))) {
            List<Thread> flood = IntStream.range(0, 3 * WriterLoop.MAX_REQUESTS_PER_USER)
                    .mapToObj(n -> Thread.startVirtualThread(() -> loop.call("flood " + n, ADA, command)))
                    .toList();
            flood.forEach(ControllerTest::awaitWaiting);
            var reply = new CompletableFuture<Reply>();
            awaitWaiting(Thread.startVirtualThread(() -> reply.complete(loop.call("one", bob, command))));
            loop.start();
            assertEquals(new Reply.Submitted(new JobId(WriterLoop.MAX_REQUESTS_PER_USER + 1), List.of()), reply.join());
            for (Thread caller : flood) caller.join();
        }
    }

    private static void awaitWaiting(Thread caller) {
        while (LockSupport.getBlocker(caller) == null) LockSupport.parkNanos(100_000);
    }

    @Test
    void aLimitThatFellWhileNoDaemonRanIsJudgedAfterTheNodeHasReported() throws InterruptedException {
        writer.process(List.of(submit("job", ONE_MINUTE)), LONG_AGO);
        List<Object> orders = new CopyOnWriteArrayList<>();
        var nodes = (Nodes) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Nodes.class},
                (_, method, arguments) -> method.getName().equals("deliver") && orders.addAll((List<?>) arguments[0]));
        try (var controller = new Controller(CONFIG, store.journal(), store.history(), nodes, null)) {
            controller.report(inventory(List.of(new NodeReport.StepEnded(
                    "n1", FIRST, LONG_AGO.plusSeconds(5), ExitStatus.SUCCESS, Usage.NONE, null, null))));
            controller.start();
            assertTrue(controller.awaitNodes(List.of("n1"), Duration.ofMinutes(1)));
        }
        assertEquals(List.of(new NodeOrder.Forget("n1", FIRST)), orders);
        assertEquals(
                JobState.COMPLETED,
                store.history().job(FIRST.job()).orElseThrow().state());
    }

    @Test
    @Timeout(60)
    void anOldJobIsPurgedItsIdIsNotGivenAgainAndOnlyAnAdministratorResetsTheCounts() throws InterruptedException {
        writer.process(List.of(submit("job", ONE_MINUTE)), LONG_AGO);
        var end = new NodeReport.StepEnded("n1", FIRST, LONG_AGO, ExitStatus.SUCCESS, Usage.NONE, null, null);
        writer.process(List.of(new Input.Report(end)), LONG_AGO);
        var nodes = (Nodes)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Nodes.class}, (_, _, _) -> null);
        ClusterConfig config = CONFIG.withPurgeJobAfter(Duration.ofDays(1));
        try (var controller = new Controller(config, store.journal(), store.history(), nodes, null)) {
            controller.report(inventory(List.of()));
            controller.start();
            while (store.history().job(FIRST.job()).isPresent()) Thread.onSpinWait();
            Cluster cluster = controller.session(ADA, "0");
            var array = new Command.Component(ONE_MINUTE, ArraySpec.parse("1-10"), Dependency.NONE, false);
            JobId id = cluster.execute("a", new Command.Submit(List.of(array), SCRIPT, SCRIPT, false))
                    .id();
            assertEquals(new JobId(2), id);
            cluster.execute("b", new Command.Control(List.of(JobRef.parse("2_[9-10]")), new Action.Cancel(false)));
            assertEquals(
                    new Statistics.Jobs(10, 4, 0, 2, 0, 4, 4),
                    cluster.statistics().jobs());
            assertThrows(Refused.class, controller.session(new Caller(ADA.user(), false), "1")::resetStatistics);
            cluster.resetStatistics();
            assertEquals(
                    new Statistics.Jobs(0, 0, 0, 0, 0, 4, 4),
                    cluster.statistics().jobs());
            assertEquals(List.of(), cluster.statistics().byType());
        }
    }

    private static NodeReport inventory(List<NodeReport.StepEnded> ended) {
        return new NodeReport.Inventory("n1", "boot", List.of(), ended);
    }

    private static Input.Request submit(String id, JobSpec spec) {
        var component = new Command.Component(spec, null, Dependency.NONE, false);
        return new Input.Request(
                id, ADA, new Command.Submit(List.of(component), SCRIPT, SCRIPT, false), new CompletableFuture<>());
    }
}
