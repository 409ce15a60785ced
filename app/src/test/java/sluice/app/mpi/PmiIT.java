package sluice.app.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import sluice.app.Await;
import sluice.app.Sandbox;
import sluice.app.TestCluster;

/** PMI as a client of our own sees it, which needs no MPI. */
@Execution(ExecutionMode.SAME_THREAD)
class PmiIT {
    @RegisterExtension
    static final MpiCluster CLUSTER = new MpiCluster();

    @Test
    void ranksExchangeKeysInAnyLayoutAndAgainInASecondProgram() {
        assertEquals("""
                (vector,(0,1,3)) 0 1 2
                (vector,(0,2,1),(0,1,1)) 0 1 2
                (vector,(0,4,2)) 0 1 2 3 4 5 6 7""", CLUSTER.output("""
                for layout in '-N1 -n3' '-N2 -n3 -m cyclic' '-N4 --ntasks-per-node=2'; do
                  srun $layout bash -ec 'init; get PMI_process_mapping; exchange old >/dev/null; finalize
                    init; exchange card; finalize' | sort -u | xargs
                done
                """));
    }

    @Test
    void theComponentsOfAHeterogeneousStepAreOneWorld() {
        assertEquals("(vector,(0,2,1),(0,1,1),(2,1,2))\n0 1 2 3 4", CLUSTER.output("""
                task='init; get PMI_process_mapping; exchange card; finalize'
                srun -N2 -n3 -m cyclic bash -ec "$task" : -N1 -n2 bash -ec "$task" | sort -u
                """));
    }

    @Test
    void aNameIsFoundFromAnotherNode() {
        assertEquals("cmd=lookup_result rc=0 info=ok port=harbour", CLUSTER.output("""
                srun -N3 bash -ec 'init; [ $PMI_RANK != 1 ] || pmi cmd=publish_name service=sea port=harbour; fence
                  pmi cmd=lookup_name service=sea; echo "$reply"; fence; finalize' | sort -u
                """));
    }

    @Test
    void theOfferFollowsTheOptionThenTheVariableAndNeverAnEnclosingStep() {
        assertEquals("0 1\n0 1\nnone\nnone\n0 1\nnone\nnone kept", CLUSTER.output("""
                export PMI_FD=5 PMI_RANK=7 PMI_SIZE=9 PMIX_RANK=7 PMIX_MCA_x=kept
                show='echo ${PMI_RANK-none} $PMI_SIZE'
                srun sh -c "$show"
                srun --mpi=pmi2 sh -c "$show"
                srun --mpi=none sh -c "$show"
                SLURM_MPI_TYPE=none srun sh -c "$show"
                SLURM_MPI_TYPE=none srun --mpi=auto sh -c "$show"
                srun --external-launcher sh -c "$show"
                sbatch -Q --wait -o job.out --wrap="$show"' $PMI_FD $PMIX_RANK $PMIX_MCA_x' >/dev/null; cat job.out
                """));
    }

    @Test
    void mpiDefaultChoosesWhenSrunDoesNot() {
        try (TestCluster site = TestCluster.notStarted()) {
            assertEquals("none\n0", site.output("""
                    { cat "$TESTBED"; echo MpiDefault=none; } >slurm.conf
                    sluice up --config slurm.conf >/dev/null
                    for option in -Q --mpi=pmi2; do srun $option sh -c 'echo ${PMI_RANK-none}'; done
                    """));
        }
    }

    @Test
    void aStepCannotReadAnothersKeys() {
        assertEquals("cmd=get_result rc=1 msg=key_not_found", CLUSTER.output("""
                salloc -Q -n2 bash -ec '
                  srun --overlap -n1 bash -ec "init; put secret 1; fence; echo \\$PMI_JOBID >owner; hold secret" &
                  until [ -e secret ]; do sleep 0.05; done
                  srun --overlap -n1 bash -c "init; for space in $(<owner) \\$PMI_JOBID; do
                    pmi cmd=get kvsname=\\$space key=secret; echo \\$reply; done" | uniq
                  touch secret.go; wait'
                """));
    }

    @Test
    void fencesGoOnWhileNobodyReadsSrunsOutput() {
        assertEquals("2", CLUSTER.output("""
                srun -N2 bash -ec 'head -c 20000000 /dev/zero & init; for round in {1..20}; do exchange $round >/dev/null; done
                  finalize; touch stalled$PMI_RANK; wait' | { eventually test -e stalled0 -a -e stalled1; ls stalled? | wc -l; cat >/dev/null; }
                """));
    }

    @Test
    void anAbortEndsEveryNodeWithItsCodeAndMessage() {
        String said = CLUSTER.assertEnds(42, "Rank 3 on n2 called MPI_Abort with code 42", """
                srun -w 'n[1-2]' -N2 --ntasks-per-node=2 bash -c 'init; fence
                  [ $PMI_RANK != 3 ] || { echo last words >&2; echo cmd=abort exitcode=42 message=why >&$PMI_FD; }; sleep 1000'
                """);
        assertTrue(said.contains("last words\n") && said.contains("srun: error: Its message: why\n"), said);
    }

    @Test
    void aRankThatAFenceWaitsForIsNamedWhenItIsGone() {
        String waited = ", and other ranks wait for it";
        CLUSTER.assertEnds(
                1,
                "Rank 1 on n2 exited with code 0 without MPI_Finalize" + waited,
                "srun -w 'n[1-2]' -N2 bash -c 'init; [ $PMI_RANK = 1 ] || fence'");
        CLUSTER.assertEnds(137, "Rank 1 on n1 died of signal 9 (Killed) before MPI_Init" + waited, """
                srun -w n1 -n2 bash -c '[ $PMI_RANK = 0 ] || kill -9 $$; init; fence'
                """);
        CLUSTER.assertEnds(2, "Rank 1 on n2 exited with code 2 before MPI_Init" + waited, """
                echo 'until grep -qs "task 1: Exited" said; do sleep 0.05; done; init; fence' >late
                printf '0 bash late\\n1 ./absent\\n' >programs
                srun -w 'n[1-2]' -N2 --multi-prog programs 2>said; status=$?; cat said >&2; exit $status
                """);
    }

    @Test
    void aRankThatCrashesEndsTheStepUnlessThatIsDeclined() {
        CLUSTER.assertEnds(3, "Rank 1 on n2 exited with code 3 without MPI_Finalize", """
                srun -w 'n[1-2]' -N2 bash -c 'init; fence; [ $PMI_RANK = 0 ] || exit 3; sleep 1000'
                """);
        String said = CLUSTER.get()
                .run("srun -K0 -W1 -N2 bash -c 'init; fence; [ $PMI_RANK = 0 ] || exit 3; sleep 1000'")
                .err();
        assertTrue(said.contains("First task exited 1s ago") && !said.contains("MPI_Finalize"), said);
    }

    @Test
    void badInputFailsItsOwnStepAlone() {
        Sandbox.Running bystander =
                CLUSTER.get().inBackground("srun -w n1 -n2 bash -ec 'init; hold bystander; exchange card; finalize'");
        CLUSTER.get().await("test -e bystander");
        CLUSTER.assertEnds(
                1,
                "PMI cannot serve rank 0 on n1: 'hello' is not a list of name=value",
                "srun -w n1 bash -c 'echo hello >&$PMI_FD; sleep 1000'");
        CLUSTER.assertEnds(
                1,
                "PMI cannot serve rank 0 on n1: a message is over the limit of 65536 bytes",
                "srun -w n1 bash -c 'cat /dev/zero >&$PMI_FD'");
        CLUSTER.output("touch bystander.go");
        assertEquals(new Sandbox.Result(0, "0 1\n0 1\n", ""), bystander.finish());
    }

    /** The first crash finds a fence that lacks one rank; the second comes wherever a busy step happens to be. */
    @Test
    void crashesInTheMiddleOfFencesLoseAndRepeatNothing() {
        TestCluster cluster = CLUSTER.get();
        Sandbox.Running srun = cluster.inBackground("""
                srun -N3 --ntasks-per-node=2 bash -ec 'init; exchange first
                  [ $PMI_RANK != 5 ] || { pmi cmd=publish_name service=sea port=harbour; hold latecomer; }
                  for round in {1..60}; do
                    [ $round != 10 ] || touch busy
                    exchange $round; pmi cmd=lookup_name service=sea
                  done
                  fence; get first-5; finalize' | sort | uniq -c | xargs -L1
                exit "${PIPESTATUS[0]}"
                """);
        cluster.await("test -e latecomer");
        cluster.crashAndRestart();
        cluster.output("touch latecomer.go");
        Await.until(
                "the step is busy",
                () -> Files.exists(cluster.sandbox().directory().resolve("busy")));
        cluster.crashAndRestart();
        assertEquals(new Sandbox.Result(0, "366 0 1 2 3 4 5\n6 first:5\n", ""), srun.finish());
    }

    @Test
    void anAbortWhileTheDaemonIsDownIsCarriedOutAfterwards() {
        TestCluster cluster = CLUSTER.get();
        Sandbox.Running srun = cluster.inBackground("""
                srun -N2 bash -c 'init; fence; [ $PMI_RANK = 0 ] || sleep 1000
                  hold aborter; echo cmd=abort exitcode=7 >&$PMI_FD; touch aborted'
                """);
        cluster.await("test -e aborter");
        cluster.killDaemon();
        cluster.output("touch aborter.go; eventually test -e aborted");
        cluster.up();
        assertEquals(7, srun.finish().status());
    }

    @Test
    void aClusterWithoutConfigurationGivesTorchWhatItReads() {
        try (TestCluster personal = TestCluster.startWith("")) {
            assertEquals("2 2 0 0 0 resolves\n2 2 1 1 0 resolves", personal.output("""
                    srun -O --ntasks-per-node=2 bash -uc 'getent hosts $(scontrol show hostnames $SLURM_NODELIST) >/dev/null &&
                      echo $SLURM_NTASKS $SLURM_NTASKS_PER_NODE $SLURM_PROCID $SLURM_LOCALID $SLURM_NODEID resolves' | sort
                    """));
        }
    }
}
