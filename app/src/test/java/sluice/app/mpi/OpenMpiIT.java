package sluice.app.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import sluice.app.Sandbox;

/** A real MPI library that speaks PMIx. A launch that goes wrong makes worlds of one, so every test checks the size. */
@Execution(ExecutionMode.SAME_THREAD)
class OpenMpiIT {
    @RegisterExtension
    static final MpiCluster CLUSTER = new MpiCluster();

    @BeforeAll
    static void compile() {
        assumeTrue(Sandbox.hasProgram("mpicc.openmpi"), "needs Open MPI: apt-get install openmpi-bin libopenmpi-dev");
        Sandbox sandbox = CLUSTER.get().sandbox();
        CLUSTER.output("""
                cc -shared -fPIC -o loopback.so "$SOURCES/loopback.c" && mpicc.openmpi -o world "$SOURCES/world.c"
                """);
        sandbox.export("LD_PRELOAD", sandbox.directory().resolve("loopback.so").toString());
        sandbox.export("HWLOC_COMPONENTS", "-gl");
        // Many ranks share few cores, and need not look for network cards.
        sandbox.export("OMPI_MCA_mpi_yield_when_idle", "1");
        sandbox.export("OMPI_MCA_pml", "ob1");
        sandbox.export("OMPI_MCA_btl", "self,vader,tcp");
    }

    @Test
    void plainSrunStartsItBehindAWrapperOnNodesThatShareTheMachine() {
        assertEquals("size=8 nodes=2 sum=28", CLUSTER.output("srun -N2 -n8 -m cyclic sh -c './world; true'"));
    }

    @Test
    void pythonNeedsNoFlag() {
        assumeTrue(
                CLUSTER.get().run("/usr/bin/python3 -c 'import mpi4py'").status() == 0,
                "needs mpi4py: apt-get install python3-mpi4py");
        assertEquals(
                "2\n2",
                CLUSTER.output("srun -N2 /usr/bin/python3 -c 'from mpi4py import MPI; print(MPI.COMM_WORLD.size)'"));
    }

    @Test
    void theComponentsOfAHeterogeneousStepAreOneWorldEvenOnOneNode() {
        assertEquals("size=4 nodes=2 sum=6", CLUSTER.output("srun -w n1 -n2 ./world : -w n1 -n2 ./world"));
    }

    @Test
    void soAreThePartsOfAStepWithinOneJob() {
        assertEquals(
                "size=4 nodes=2 sum=6",
                CLUSTER.output("salloc -Q -w n1,n2 -n8 srun -w n1 -n2 ./world : -w n2 -n2 ./world"));
    }

    @Test
    void srunExitsWithTheCodeOfAnAbortAndNoFileIsLeft() {
        CLUSTER.assertEnds(
                42,
                "Rank 3 on n2 called MPI_Abort with code 42",
                "srun -w 'n[1-2]' --ntasks-per-node=2 ./world abort 3 42");
        CLUSTER.get().await("test -z \"$(find \"$SLUICE_HOME/spool/memory\" -type f)\"");
    }

    @Test
    void aRankThatCrashesEndsTheStep() {
        CLUSTER.assertEnds(
                137, "Rank 1 on n1 died of signal 9 (Killed) without MPI_Finalize", "srun -w n1 -n2 ./world crash 1");
    }

    @Test
    void aJobThatIsComputingOutlivesTheDaemonAndFinalizes() {
        Sandbox.Running srun = CLUSTER.get().inBackground("srun -N2 -n4 -m cyclic ./world hold computing");
        CLUSTER.get().await("test -e computing");
        CLUSTER.get().crashAndRestart();
        CLUSTER.output("touch computing.go");
        assertEquals(new Sandbox.Result(0, "size=4 nodes=2 sum=6\n", ""), srun.finish());
    }

    @Test
    void mpirunStillWorksInAJobAndInAStep() {
        assertEquals("size=2 nodes=2 sum=1\nsize=2 nodes=1 sum=1", CLUSTER.output("""
                export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_if_base_do_not_resolve=1 \\
                  OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
                salloc -Q -N2 mpirun.openmpi --bind-to none --map-by node -n 2 ./world &&
                SLURM_OVERLAP=1 srun -n1 -c2 mpirun.openmpi --bind-to none --oversubscribe -n 2 ./world
                """));
    }
}
