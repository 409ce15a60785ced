package sluice.app.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import sluice.app.Await;
import sluice.app.Sandbox;
import sluice.app.TestCluster;

/** What a bare PMIx client can and cannot do, and what becomes of hosts. */
@Execution(ExecutionMode.SAME_THREAD)
class PmixIT {
    @RegisterExtension
    static final MpiCluster CLUSTER = new MpiCluster();

    /** {@code pause NAME} is a command for a task, which says that it has got there and waits for the file NAME.go. */
    private static final String PAUSE = """
            pause() { echo "touch $1; until [ -e $1.go ]; do sleep 0.05; done"; }
            """;

    @BeforeAll
    static void compile() {
        assumeTrue(
                CLUSTER.get().run("pkg-config --exists pmix").status() == 0,
                "needs libpmix: apt-get install libpmix-dev pkg-config");
        CLUSTER.output("cc -o keys \"$SOURCES/keys.c\" $(pkg-config --cflags --libs pmix)");
    }

    @Test
    void aKeyThatNoFenceCollectedIsFetchedFromItsNode() {
        assertEquals(lines(4, "size=4 found=3"), CLUSTER.output("srun -w 'n[1-2]' -n4 -m cyclic ./keys get"));
    }

    @Test
    void someRanksCanFenceByThemselves() {
        assertEquals(
                lines(2, "size=4 found=0") + "\n" + lines(2, "size=4 found=1"),
                CLUSTER.output("srun -w 'n[1-2]' -n4 -m cyclic ./keys ends | sort"));
    }

    /** Rank 0 is in a fence of its second program, or on its way there, when rank 1 leaves its first. */
    @Test
    void tasksCanRunOneProgramAfterAnother() {
        assertEquals(lines(4, "size=2 found=0"), CLUSTER.output("""
                srun -w n1 -n2 bash -c './keys linger "[ $SLURM_PROCID = 0 ] || until [ -e second ]; do sleep 0.05; done"
                                        ./keys run "touch second"'
                """));
    }

    @Test
    void aHostServesStepAfterStep() {
        assertEquals("80 size=4 found=0", CLUSTER.output("""
                for _ in $(seq 20); do srun -w n1 -n4 ./keys run true; done | uniq -c | xargs
                """));
    }

    @Test
    void mpichIsToldWhichInterfaceToUseOnlyWhenBothAreOffered() {
        assertEquals("1\n2\nunset", CLUSTER.output("""
                show=(bash -c 'echo "${MPIR_CVAR_PMI_VERSION-unset}"')
                srun "${show[@]}"; MPIR_CVAR_PMI_VERSION=2 srun "${show[@]}"; srun srun --overlap --mpi=pmix "${show[@]}"
                """));
    }

    @Test
    void aStepCannotReadTheKeysOfAnotherThatRunsOrRan() {
        Sandbox.Running owner =
                paused("srun -w n1 ./keys run \"echo \\$PMIX_NAMESPACE >namespace; $(pause owner)\"", "owner");
        String peek = "srun -w n1 ./keys peek \"$(<namespace)\"";
        assertEquals("size=1 found=0", CLUSTER.output(peek));
        CLUSTER.output("touch owner.go");
        assertEquals(0, owner.finish().status());
        assertEquals("size=1 found=0", CLUSTER.output(peek));
        assertEquals("size=1 found=1", CLUSTER.output("srun -w n1 bash -c './keys peek $PMIX_NAMESPACE'"));
    }

    @Test
    void aProcessWithoutTheStepsSecretIsTurnedAway() {
        assertEquals(
                "refused\nsize=1 found=0",
                CLUSTER.output(
                        "srun -w n1 bash -c 'PMIX_NAMESPACE=${PMIX_NAMESPACE%.*}.0 ./keys run true; ./keys run true'"));
    }

    @Test
    void anotherUsersProcessIsTurnedAwayAndLaterStepsWork() {
        assumeTrue(CLUSTER.output("id -u").equals("0"), "only root can be another user");
        Sandbox.Result result =
                CLUSTER.get().run("srun -w n2 setpriv --reuid=65534 --regid=65534 --clear-groups ./keys run true");
        assertEquals("refused\n", result.out(), result::toString);
        assertEquals(lines(2, "size=2 found=1"), CLUSTER.output("srun -w n2 -n2 ./keys get"));
    }

    @Test
    void aRankThatNeverStartsIsNamedWhetherItsNeighboursOrOtherNodesWait() {
        String tasks = " -n2 bash -c '[ $SLURM_PROCID = 1 ] || exec ./keys run true'";
        String why = " exited with code 0 before MPI_Init, and other ranks wait for it";
        CLUSTER.assertEnds(1, "Rank 1 on n2" + why, "srun -w 'n[1-2]'" + tasks);
        CLUSTER.assertEnds(1, "Rank 1 on n1" + why, "srun -w n1" + tasks);
    }

    @Test
    void aHostThatDiesOrHangsFailsOnlyItsOwnStep() {
        Sandbox.Running hung = paused("srun -w n3 ./keys run \"$(pause hung)\"", "hung");
        CLUSTER.output("kill -STOP " + hostOf("n3"));
        Sandbox.Running spared = paused("srun -w n1 ./keys run \"$(pause spared)\"", "spared");
        Sandbox.Running killed = paused("srun -w n4 ./keys run \"$(pause killed)\"", "killed");
        CLUSTER.output("kill -KILL " + hostOf("n4"));
        assertFails(killed, "The PMIx server on n4 died");
        assertFails(hung, "The PMIx server on n3 stopped answering, and was killed");
        CLUSTER.output("touch spared.go");
        assertEquals(new Sandbox.Result(0, "size=1 found=0\n", ""), spared.finish());
        assertEquals(lines(2, "size=2 found=1"), CLUSTER.output("srun -w 'n[3-4]' ./keys get"));
    }

    @Test
    void aFenceThatIsUnderWayOutlivesTheDaemon() {
        Sandbox.Running srun =
                paused("srun -w 'n[1-2]' ./keys run \"[ \\$SLURM_PROCID = 0 ] || { $(pause late); }\"", "late");
        CLUSTER.get().killDaemon();
        CLUSTER.output("touch late.go");
        CLUSTER.get().up();
        assertEquals(new Sandbox.Result(0, lines(2, "size=2 found=0") + "\n", ""), srun.finish());
    }

    @Test
    void hostsStartOnlyForPmixAreUsedAgainAndGoWithTheirStepsOrTheDaemon() {
        TestCluster cluster = CLUSTER.get();
        cluster.output("sluice down");
        cluster.await("test -z \"$(ls \"$SLUICE_HOME/spool/pmix\")\"");
        cluster.up();
        cluster.output("srun -N2 true; srun --mpi=pmix true");
        assertEquals(List.of(), hosts());

        cluster.output("srun -w n1 ./keys run true");
        List<ProcessHandle> first = hosts();
        cluster.await("test ! -e \"$SLUICE_HOME\"/spool/pmix/*/work/step");
        Sandbox.Running srun = paused("srun -w n1 ./keys run \"$(pause last)\"", "last");
        assertEquals(1, first.size());
        assertEquals(first, hosts());

        cluster.output("sluice down; touch last.go");
        cluster.up();
        assertEquals("size=1 found=0\n", srun.finish().out());
        cluster.output("sluice down");
        Await.until("no host is left", () -> hosts().isEmpty());
        assertEquals("", cluster.output("ls \"$SLUICE_HOME/spool/pmix\""));
        cluster.up();
    }

    @Test
    void withoutTheLibraryOnlyThoseWhoNeedItFailAndAreToldWhatToInstall() {
        try (TestCluster bare = TestCluster.notStarted()) {
            bare.output("SLUICE_LIBPMIX=/nowhere/libpmix.so sluice up --config \"$TESTBED\"");
            assertEquals("ok\nok", bare.output("srun -n2 echo ok"));
            String keys = CLUSTER.get().sandbox().directory().resolve("keys") + " get";
            for (String command : List.of("srun --mpi=pmix true", "srun -n2 " + keys)) {
                assertFails(
                        bare.inBackground(command),
                        "n1 has no libpmix at /nowhere/libpmix.so. Install it with `apt-get install libpmix2`");
            }
        }
    }

    private static Sandbox.Running paused(String script, String name) {
        Sandbox.Running running = CLUSTER.get().inBackground(PAUSE + script);
        CLUSTER.get().await("test -e " + name);
        return running;
    }

    private static void assertFails(Sandbox.Running srun, String why) {
        Sandbox.Result result = srun.finish();
        assertEquals(1, result.status(), result::toString);
        assertTrue(result.err().contains(why), result::toString);
    }

    private static List<ProcessHandle> hosts() {
        return CLUSTER.get().sandbox().processes().stream()
                .filter(process -> process.info().commandLine().orElse("").contains(".pmix.Host "))
                .toList();
    }

    private static long hostOf(String node) {
        return hosts().stream()
                .filter(host -> host.info().commandLine().orElse("").endsWith(" " + node))
                .findFirst()
                .orElseThrow()
                .pid();
    }

    private static String lines(int count, String line) {
        return String.join("\n", Collections.nCopies(count, line));
    }
}
