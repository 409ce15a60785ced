package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.app.Sandbox.Result;

/** Where a cluster lives, and whom it serves. */
class HomeIT {
    private static final String AS_NOBODY = "setpriv --reuid=65534 --regid=65534 --clear-groups ";

    @Test
    void clustersSideBySideShareNothingAndACommandKnowsItsOwnHome() {
        try (var one = TestCluster.start();
                var other = TestCluster.start()) {
            assertEquals("1", one.output("submit --hold -J one --wrap true"));
            assertEquals("1", other.output("submit --hold -J other --wrap true"));
            assertEquals("other", one.output("env -i '" + other.home() + "/bin/squeue' -h -o %j"));
            assertEquals("one", one.output("'" + other.home() + "/bin/squeue' -h -o %j"));
        }
    }

    @Test
    void aLongHomeWithAwkwardCharactersWorksThroughEnv() {
        try (var cluster = TestCluster.notStarted("it's a $home/" + "long".repeat(40))) {
            assertEquals("from the job\nfrom the step", cluster.output("""
                    sluice up >&2
                    exports=$(sluice env)
                    env -i PATH=/usr/bin:/bin sh -c "$exports"'
                      sbatch -Q --wait -o out --export=NONE --wrap "echo from the job; srun echo from the step"'
                    cat out"""));
        }
    }

    @Test
    void beforeTheFirstStartEnvStillPutsOurCommandsFirst() {
        try (var cluster = TestCluster.notStarted()) {
            Result result = cluster.run("""
                    exports=$(sluice env)
                    PATH=/usr/bin:/bin; eval "$exports"; sbatch --wrap true""");
            assertEquals(1, result.status());
            assertTrue(result.err().contains("is not running. Start it with `sluice up`."), result.err());
        }
    }

    @Test
    void aFolderWithSomebodysWorkInTheWayIsRefusedAndLeftAsItWas() {
        try (var cluster = TestCluster.notStarted("work/project")) {
            cluster.output("mkdir -m 755 project project/tmp; echo results >project/tmp/precious");
            Result result = cluster.run("sluice up");
            assertEquals(1, result.status());
            assertTrue(result.err().contains("project/tmp exists, and Sluice did not make it"), result.err());
            assertEquals("results\n755", cluster.output("cat project/tmp/precious; stat -c %a project"));
        }
    }

    @Test
    void theDefaultHomeIsTheUsersOwnForThisHost() {
        try (var cluster = TestCluster.notStarted()) {
            String home = "unset SLUICE_HOME XDG_STATE_HOME; '" + Sandbox.DIST + "/libexec/sluice-client' home";
            assertEquals(
                    cluster.output("echo $PWD/.local/state/sluice/$(uname -n | cut -d. -f1)"),
                    cluster.output("HOME=$PWD; " + home));
            assertEquals(cluster.output("echo /var/tmp/sluice-$UID"), cluster.output("unset HOME; " + home));
        }
    }

    @Test
    void bytesThatAreNotUtf8ArriveIntact() {
        try (var cluster = TestCluster.start()) {
            assertEquals("script\uDCFF argument\uDCFE variable\uDCFD folder\uDCFC", cluster.output("""
                    mkdir $'folder\\xfc' && cd $'folder\\xfc'
                    printf '#!/bin/sh\\necho script\\xff "$1" "$V" "${PWD##*/}"\\n' >$'job\\xfb'
                    V=$'variable\\xfd' sbatch -Q --wait -o $'out\\xfa' $'job\\xfb' $'argument\\xfe'
                    cat $'out\\xfa'"""));
        }
    }

    @Test
    void aDeletedDirectoryStopsASubmissionButNoQuery() {
        try (var cluster = TestCluster.start()) {
            assertEquals(
                    new Result(0, "exit 255\nexit 0\n", "sbatch: error: getcwd failed: No such file or directory\n"),
                    cluster.run("mkdir gone; cd gone; rmdir ../gone; status sbatch --wrap true; status squeue -h"));
        }
    }

    @Test
    void anotherUserIsRefusedEvenIfTheHomeIsOpenedUp() {
        try (var cluster = TestCluster.notStarted()) {
            assumeRoot(cluster);
            cluster.output("sluice up; cp \"$SLUICE_HOME/bin/sbatch\" .");
            for (String opening : List.of(":", "chmod 755 \"$SLUICE_HOME\"; chmod 777 \"$SLUICE_HOME/sluice.sock\"")) {
                Result result = cluster.run(opening + "; " + AS_NOBODY + "./sbatch --wrap true");
                assertEquals(1, result.status());
                assertTrue(result.err().contains("serves only its owner"), result.err());
            }
            assertEquals("", cluster.output("sacct -n --allusers"));
            Result shutOut = cluster.run(
                    "mkdir -m 700 closed; SLUICE_HOME=$PWD/closed/home " + AS_NOBODY + "./sbatch --wrap true");
            assertTrue(shutOut.err().contains("may not enter a folder above"), shutOut.err());
        }
    }

    @Test
    void anOrdinaryUserNeedsNoRightsAndRootsClientDoesNotTrustTheirDaemon() {
        try (var cluster = TestCluster.notStarted("work/own/home")) {
            assumeRoot(cluster);
            cluster.output("cp -a '" + Sandbox.DIST + "' dist; chmod -R a+rX dist; install -d -o 65534 own");
            String sluice = "cd own; " + AS_NOBODY + "../dist/bin/sluice ";
            assertEquals("65534", cluster.output(sluice + "sbatch -Q --wait --wrap 'srun id -u' && cat slurm-1.out"));
            Result root = cluster.run("squeue");
            assertEquals(1, root.status());
            assertTrue(root.err().contains("belongs to uid 65534"), root.err());
            cluster.output(sluice + "down");
        }
    }

    private static void assumeRoot(TestCluster cluster) {
        assumeTrue(cluster.output("id -u").equals("0") && Sandbox.hasProgram("setpriv"), "only root can change user");
    }
}
