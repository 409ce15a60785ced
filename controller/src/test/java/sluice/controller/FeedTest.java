package sluice.controller;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sluice.api.ChangePage;
import sluice.api.Cluster;
import sluice.api.Nodes;
import sluice.model.array.ArraySpec;
import sluice.model.blob.Blob;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.command.GraphJob;
import sluice.model.command.Reply;
import sluice.model.config.Access;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.dependency.Dependency;
import sluice.model.feed.Change;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobSpec;
import sluice.model.job.Origin;
import sluice.model.job.Work;
import sluice.model.node.NodeReport;
import sluice.model.refusal.Refused;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.Usage;
import sluice.model.text.Bytes;
import sluice.model.user.Caller;
import sluice.model.user.User;
import sluice.store.Journal;
import sluice.store.StoreException;
import sluice.store.sqlite.SqliteStore;

@Timeout(60)
class FeedTest {
    private static final ClusterConfig CONFIG = ClusterConfig.detected(NodeConfig.local("n1", 1, 1000))
            .withAccess(Access.DEFAULTS.withPrivateData(Set.of(Access.Private.JOBS, Access.Private.NODES)));
    private static final Caller ROOT = new Caller(new User(0, "root", 0, "root"), true);
    private static final Caller ADA = new Caller(new User(1000, "ada", 1000, "lab"), false);
    private static final Blob SCRIPT = new Blob(Bytes.of("#!/bin/sh\n"));
    private static final JobSpec SPEC = JobSpec.plain(
            "job",
            new Origin("login", "/", "sbatch", 1),
            new Work.Batch(null, List.of(), "/dev/null", "out", null, false, false, 0, List.of()));

    private final AtomicBoolean commitSeemsToFail = new AtomicBoolean();
    private volatile boolean doomed;
    private SqliteStore store;
    private Controller controller;
    private Cluster root;
    private long start;
    private int requests;

    @BeforeEach
    void open(@TempDir Path folder) throws InterruptedException {
        store = SqliteStore.open(folder.resolve("state.db"));
        startController();
        controller.report(new NodeReport.Inventory("n1", "boot", List.of(), List.of()));
        assertTrue(controller.awaitNodes(List.of("n1"), Duration.ofMinutes(1)));
        awaitChange(0);
        start = root.lastChange();
    }

    @AfterEach
    void close() {
        controller.close();
        store.close();
    }

    @Test
    void everyStateIsToldAndOnlyTheLastAttemptEndsTheJob() {
        submit(ADA, null, false);
        control("1", new Action.Requeue(true));
        end(1, new ExitStatus(0, 15));
        control("1", new Action.Cancel(false));
        assertEquals(
                List.of(
                        "1 PENDING",
                        "1 RUNNING",
                        "1 COMPLETING",
                        "1 COMPLETING",
                        "1 REQUEUED",
                        "1 PENDING",
                        "1 CANCELLED ended all"),
                told(root));
    }

    @Test
    void onlyTheLastTaskEndsItsArray() {
        submit(ADA, "1-3", false);
        control("1_[2-3]", new Action.Cancel(false));
        end(2, ExitStatus.SUCCESS);
        assertEquals(
                List.of("1_[2-3] PENDING", "1_1 RUNNING", "1_[2-3] CANCELLED ended", "1_1 COMPLETED ended all"),
                told(root));
    }

    @Test
    void privateDataHidesOthersJobsAndTheNodes() {
        submit(ROOT, null, true);
        submit(ADA, null, true);
        root.execute("drain", new Command.UpdateNodes(List.of("n1"), Command.NodeChange.DRAIN, "fan"));
        assertEquals(List.of("1 PENDING", "2 PENDING", "n1 fan"), told(root));
        assertEquals(List.of("2 PENDING"), told(controller.session(ADA, "read")));
    }

    @Test
    void theNextControllerTellsTheSameChangesUnderTheSameNumbersAndCountsOn() {
        var held = new Command.Component(SPEC, null, Dependency.NONE, true);
        var graph = new Command.SubmitGraph(
                IntStream.range(0, 1_200)
                        .mapToObj(n -> new GraphJob("job " + n, held, SCRIPT.id(), SCRIPT.id(), List.of()))
                        .toList(),
                List.of(SCRIPT));
        Reply reply = root.execute("graph", graph);
        List<ChangePage.Item> heard = items(root);
        controller.close();
        startController();
        assertEquals(reply, root.execute("graph", graph));
        assertEquals(heard, items(root));
        submit(ADA, null, true);
        assertEquals(
                LongStream.rangeClosed(start + 1, start + 1_201).boxed().toList(),
                items(root).stream().map(ChangePage.Item::number).toList());
    }

    @Test
    void aCommitThatOnlySeemedToFailIsToldAndARefusalIsNot() {
        assertThrows(Refused.class, () -> submit(ADA, "999999999", true));
        commitSeemsToFail.set(true);
        submit(ADA, null, true);
        submit(ADA, null, true);
        assertEquals(List.of("1 PENDING", "2 PENDING"), told(root));
    }

    @Test
    void aNumberThatWasNeverGivenIsSaidToHaveMissedChanges() {
        assertEquals(new ChangePage(List.of(), start, true, false), root.changes(start + 1));
        assertEquals(new ChangePage(List.of(), start, false, false), root.changes(start));
    }

    private void startController() {
        var nodes = (Nodes)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Nodes.class}, (_, _, _) -> null);
        var journal = (Journal) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Journal.class}, (_, method, arguments) -> {
                    Object result = method.invoke(store.journal(), arguments);
                    if (method.getName().equals("announce")) doomed = commitSeemsToFail.getAndSet(false);
                    if (!method.getName().equals("commit") || !doomed) return result;
                    doomed = false;
                    throw new StoreException("The reply to the commit was lost.", null);
                });
        controller = new Controller(CONFIG, journal, store.history(), nodes, null);
        controller.start();
        root = controller.session(ROOT, "test");
    }

    private void submit(Caller caller, String array, boolean held) {
        var component =
                new Command.Component(SPEC, array == null ? null : ArraySpec.parse(array), Dependency.NONE, held);
        controller
                .session(caller, "test")
                .execute("s" + requests++, new Command.Submit(List.of(component), SCRIPT, SCRIPT, false));
    }

    private void control(String targets, Action action) {
        var command = new Command.Control(JobRef.parseList(targets), action);
        assertEquals(List.of(), root.execute("c" + requests++, command).failures());
    }

    private void end(int job, ExitStatus exit) {
        long before = root.lastChange();
        var step = new StepKey(new JobId(job), 0, StepId.BATCH);
        controller.report(new NodeReport.StepEnded("n1", step, Instant.now(), exit, Usage.NONE, null, null));
        awaitChange(before);
    }

    private void awaitChange(long after) {
        var woken = new Semaphore(0);
        try (var _ = root.watchChanges(woken::release)) {
            while (root.lastChange() == after) woken.acquireUninterruptibly();
        }
    }

    private List<ChangePage.Item> items(Cluster cluster) {
        var items = new ArrayList<ChangePage.Item>();
        for (long at = start; at < cluster.lastChange(); ) {
            ChangePage page = cluster.changes(at);
            assertFalse(page.missed());
            items.addAll(page.items());
            at = page.upTo();
        }
        return items;
    }

    private List<String> told(Cluster cluster) {
        return items(cluster).stream()
                .map(item -> switch (item.change()) {
                    case Change.OfJob job ->
                        job.ref() + " " + job.state() + (job.ended() ? " ended" : "")
                                + (job.familyEnded() ? " all" : "");
                    case Change.OfNode node -> node.name() + " " + node.outage().reason();
                })
                .toList();
    }
}
