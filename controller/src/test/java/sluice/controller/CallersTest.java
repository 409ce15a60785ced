package sluice.controller;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import sluice.api.Cluster;
import sluice.api.Nodes;
import sluice.api.Users;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.SlurmConf;
import sluice.model.dependency.Dependency;
import sluice.model.fabric.FabricView;
import sluice.model.job.ExitStatus;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobSpec;
import sluice.model.job.Origin;
import sluice.model.job.Work;
import sluice.model.node.Member;
import sluice.model.node.NodeReport;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.Usage;
import sluice.model.text.Bytes;
import sluice.model.text.Text;
import sluice.model.user.User;
import sluice.store.sqlite.SqliteStore;

/** The rules that commands never break, and that the controller must hold even so: a member may send anything. */
class CallersTest {
    private static final User ROOT = new User(0, "root", 0, "root");
    private static final User ADA = new User(1000, "ada", 1000, "lab");
    private static final User BOB = new User(1001, "bob", 1000, "lab");
    private static final Blob SCRIPT = new Blob(Bytes.of("#!/bin/sh\n"));
    private static final JobId FIRST = new JobId(1);

    private SqliteStore store;
    private Controller controller;
    private Callers callers;
    private int requests;

    @BeforeEach
    void start(@TempDir Path folder) throws InterruptedException {
        store = SqliteStore.open(folder.resolve("state.db"));
        var nodes = (Nodes)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Nodes.class}, (_, _, _) -> null);
        var config = ClusterConfig.detected(NodeConfig.local("n1", 4, 1000));
        controller = new Controller(config, store.journal(), store.history(), nodes, new KnownUsers());
        controller.start();
        callers = controller.callers(0, true);
        for (Member member : List.of(
                new Member("n1", Member.Role.COMPUTE, false, "key1"),
                new Member("login", Member.Role.LOGIN, false, "key2"),
                new Member("console", Member.Role.LOGIN, true, "key3"))) {
            execute(callers.local(ROOT, "test"), new Command.Enrol(member));
        }
        controller.report(new NodeReport.Inventory("n1", "boot", List.of(), List.of()));
        assertTrue(controller.awaitNodes(List.of("n1"), Duration.ofMinutes(1)));
    }

    @AfterEach
    void close() {
        controller.close();
        store.close();
    }

    @Test
    void anAdministratorNeedsAMachineWithTheGrant() {
        assertFalse(from("login", ROOT).caller().administrator());
        assertFalse(from("console", ADA).caller().administrator());
        assertTrue(from("console", ROOT).caller().administrator());
        assertDenied(() -> execute(from("login", ROOT), submission(ADA)));
        assertDenied(() -> execute(from("console", BOB), submission(ADA)));
        execute(from("console", ROOT), submission(ADA));
        assertEquals(ADA, jobSeenBy(from("login", BOB)).owner());
    }

    @Test
    void onlyAnAdministratorFeedsTheFabricAndAnyoneSeesIt() {
        var feed = new Command.FeedFabric(FabricView.EMPTY, false);
        assertDenied(() -> execute(callers.local(ADA, "test"), feed));
        assertDenied(() -> execute(from("n1", ROOT), feed));
        execute(from("console", ROOT), feed);
        assertEquals(Optional.of(FabricView.EMPTY), from("login", ADA).fabric());
    }

    @Test
    void aComputeNodeSpeaksForAUserOnlyWhileTheirJobLastsAndOnlyWithTheirGroups() {
        execute(from("login", ADA), submission(null));
        Cluster adas = from("n1", ADA);
        assertEquals(SCRIPT.content(), adas.script(FIRST));
        assertDenied(() -> execute(from("n1", BOB), submission(null)));
        assertDenied(() -> execute(from("n1", new User(1000, "ada", 0, "root")), submission(null)));
        controller.report(new NodeReport.StepEnded(
                "n1", new StepKey(FIRST, 0, StepId.BATCH), Instant.now(), ExitStatus.SUCCESS, Usage.NONE, null, null));
        execute(callers.local(ROOT, "test"), new Command.Revoke("console")); // It is decided after that report.
        assertDenied(() -> adas.script(FIRST));
        assertEquals("sbatch", jobSeenBy(adas).spec().origin().commandLine());
    }

    @Test
    void anothersJobComesWithoutItsWordsOrItsHashes() {
        execute(from("login", ADA), submission(null));
        assertTrue(jobSeenBy(from("login", ADA)).toString().contains("secret"));
        String shown = jobSeenBy(from("login", BOB)).toString();
        assertFalse(shown.contains("secret") || shown.contains(SCRIPT.id().hash()), shown);
    }

    @Test
    void aComputeNodeIsNotToldThePrivateCountsOfAUserWithoutWorkThere() {
        ClusterConfig config = callers.local(ROOT, "test").config();
        ClusterConfig secretive = SlurmConf.parse("slurm.conf", Text.encode("PrivateData=users"), _ -> new byte[0])
                .config();
        controller.reconfigureFrom(
                () -> new SlurmConf.Loaded(config.withAccess(secretive.access()), List.of()), _ -> false);
        execute(callers.local(ROOT, "test"), Command.Reconfigure.FROM_FILES);
        execute(
                from("login", BOB),
                new Command.Foresee(submission(null).components().getFirst()));
        assertEquals(1, from("login", BOB).statistics().byUser().size());
        assertEquals(List.of(), from("n1", BOB).statistics().byUser());
    }

    @Test
    void aMachinesRootMayDrainOrRemoveThatMachineAlone() {
        var drain = new Command.UpdateNodes(List.of("n1"), Command.NodeChange.DRAIN, "too hot");
        assertDenied(() -> execute(from("login", ROOT), drain));
        assertDenied(() -> execute(from("n1", ADA), drain));
        assertDenied(() -> execute(from("n1", ROOT), new Command.Revoke("login")));
        execute(from("n1", ROOT), drain);
        Cluster opened = from("login", ADA);
        execute(from("login", ROOT), new Command.Revoke("login"));
        assertDenied(() -> execute(opened, submission(null)));
    }

    @Test
    void aNameMustBeTheControllersForThatUidAndAPersonalClusterHasOneUser() {
        assertThrows(Refused.class, () -> from("login", new User(1001, "ada", 1000, "lab")));
        Callers personal = controller.callers(ADA.uid(), false);
        assertDenied(() -> personal.from("login", ROOT, "test"));
        execute(personal.from("n1", ADA, "test"), submission(null));
    }

    private Cluster from(String node, User user) {
        return callers.from(node, user, "test");
    }

    private void execute(Cluster cluster, Command<?> command) {
        cluster.execute("request" + requests++, command);
    }

    private static Job jobSeenBy(Cluster cluster) {
        return cluster.job(FIRST).orElseThrow().job();
    }

    private static void assertDenied(Executable attempt) {
        assertEquals(
                Code.ACCESS_DENIED,
                assertThrows(Refused.class, attempt).refusal().code());
    }

    private static Command.Submit submission(User owner) {
        var work = new Work.Batch("/job.sh", List.of("secret"), "/dev/null", "out", null, false, false, 0, List.of());
        JobSpec spec = JobSpec.plain("job", new Origin("login", "/", "sbatch job.sh secret", 1), work);
        return new Command.Submit(
                List.of(new Command.Component(spec, null, Dependency.NONE, false)), SCRIPT, SCRIPT, false, owner);
    }

    private static final class KnownUsers implements Users {
        @Override
        public Optional<User> user(String uid) {
            return Stream.of(ROOT, ADA, BOB)
                    .filter(user -> uid.equals("" + user.uid()))
                    .findFirst();
        }

        @Override
        public OptionalInt gid(String name) {
            return OptionalInt.empty();
        }

        @Override
        public Set<Integer> groups(User user) {
            return Set.of(user.gid());
        }
    }
}
