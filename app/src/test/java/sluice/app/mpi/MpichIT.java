package sluice.app.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import sluice.app.Await;
import sluice.app.Sandbox;

/** A real MPI library that speaks PMI-1. Its ranks talk through shared memory, and listen only on loopback. */
@Execution(ExecutionMode.SAME_THREAD)
class MpichIT {
    @RegisterExtension
    static final MpiCluster CLUSTER = new MpiCluster();

    private static final String PI = "4 ranks make pi 3.141592654";

    @BeforeAll
    static void compile() {
        assumeTrue(Sandbox.hasProgram("mpicc.mpich"), "needs MPICH: apt-get install mpich libmpich-dev");
        Sandbox sandbox = CLUSTER.get().sandbox();
        CLUSTER.output("""
                cc -shared -fPIC -o loopback.so "$SOURCES/loopback.c" &&
                mpicc.mpich -o pi "$SOURCES/../../../../examples/mpi/pi.c" && mpicc.mpich -o mishap "$SOURCES/mishap.c"
                """);
        sandbox.export("LD_PRELOAD", sandbox.directory().resolve("loopback.so").toString());
        sandbox.export("UCX_TLS", "self,sm");
        sandbox.export("UCX_NET_DEVICES", "lo");
        sandbox.export("HWLOC_COMPONENTS", "-gl");
    }

    @Test
    void plainSrunStartsItBehindAWrapper() {
        assertEquals(PI, CLUSTER.output("srun -N2 -n4 sh -c './pi && true'"));
    }

    @Test
    void theExampleRuns() {
        assertEquals(PI, CLUSTER.output("""
                mkdir example && cd example && cp "$SOURCES"/../../../../examples/mpi/* . &&
                MPICC=mpicc.mpich sbatch --wait -o out pi.sh >/dev/null && cat out
                """));
    }

    @Test
    void itsOwnLauncherWorksInAJobAndInAStep() {
        assertEquals(PI + "\n" + PI, CLUSTER.output("""
                salloc -Q -N2 --ntasks-per-node=2 mpiexec.mpich -localhost 127.0.0.1 ./pi &&
                srun mpiexec.mpich -launcher fork -hosts localhost -n 4 ./pi
                """));
    }

    @Test
    void anAbortKeepsItsCodeAndTheLibrarysMessage() {
        String said = CLUSTER.assertEnds(
                42, "Rank 1 on n2 called MPI_Abort with code 42", "srun -w 'n[1-2]' -N2 ./mishap abort");
        assertTrue(said.contains("MPI_Abort(MPI_COMM_WORLD, 42)"), said);
    }

    @Test
    void aCrashOutsideAnyFenceEndsTheStep() {
        CLUSTER.assertEnds(
                137,
                "Rank 1 on n2 died of signal 9 (Killed) without MPI_Finalize",
                "srun -w 'n[1-2]' -N2 ./mishap crash");
    }

    @Test
    void aProgramThatIsComputingSurvivesACrashOfTheDaemon() {
        Sandbox.Running srun = CLUSTER.get().inBackground("mkfifo go; srun -N2 ./mishap wait <>go");
        Await.until("it computes", () -> srun.outSoFar().equals("computing\n"));
        CLUSTER.get().crashAndRestart();
        CLUSTER.output("echo >go");
        assertEquals(new Sandbox.Result(0, "computing\nfinished\n", ""), srun.finish());
    }
}
