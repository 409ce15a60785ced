package sluice.app.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import sluice.app.Sandbox;
import sluice.app.TestCluster;

/** Programs that join their ranks: the halo example under each launcher, and the network check. */
class RanksIT {
    private static TestCluster cluster;

    /** What the example prints after the number of tasks, when it runs alone. */
    private static String result;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start();
        String java = System.getProperty("java.home") + "/bin/java";
        cluster.output("""
                '%1$sc' -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -cp '%2$s/share/java/*' -d . '%3$s'
                cat >halo <<'END'
                #!/bin/sh
                exec '%1$s' -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData --enable-native-access=ALL-UNNAMED \\
                  -cp '.:%2$s/share/java/*' HaloExchange
                END
                chmod +x halo""".formatted(
                        java,
                        Sandbox.DIST,
                        Path.of("../examples/java/HaloExchange.java").toAbsolutePath()));
        String alone = cluster.output("./halo");
        assertTrue(alone.matches("tasks 1 heat 999\\.\\d+ hottest 1\\.9\\d+"), alone);
        result = alone.substring("tasks 1".length());
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void tasksOnSeveralNodesComputeWhatOneDoesAlone() {
        assertEquals("tasks 3" + result, cluster.output("srun -Q -N2 -n3 ./halo"));
    }

    @Test
    void soDoThoseOfMpichsMpiexec() {
        assumeTrue(cluster.run("command -v mpiexec.mpich").status() == 0, "needs MPICH");
        assertEquals(
                "tasks 2" + result, cluster.output("mpiexec.mpich -launcher fork -localhost 127.0.0.1 -n 2 ./halo"));
    }

    @Test
    void soDoThoseThatAreOfferedOnlyPmix() {
        assumeTrue(cluster.run("pkg-config --exists pmix").status() == 0, "needs libpmix");
        assertEquals("tasks 2" + result, cluster.output("srun -Q --mpi=pmix -n2 ./halo"));
    }

    @Test
    void theCheckMeasuresEveryPairOfTheNodesThatCanRunItAndNamesTheRest() {
        cluster.output("scontrol update NodeName=n4 State=DRAIN Reason=test");
        Sandbox.Result checked = cluster.run("sluice fabric check -w 'n[1-4]' --provider tcp --interface lo");
        assertEquals(1, checked.status(), checked::toString);
        assertTrue(checked.out().matches("""
                Not checked \\(drained\\): n4
                NODE  PAIRS  BAD  LATENCY-US  BANDWIDTH-MB/S  VERDICT
                (n[1-3] +2 +\\d +[\\d.-]+ +[\\d.-]+  \\w+
                ){3}
                (.*\\n)+Nodes: 3. Pairs: 3. .*
                """), checked::toString);
    }

    @Test
    void theCheckOfOneNodeHasNothingToMeasure() {
        assertTrue(cluster.output("sluice fabric check -wn1").startsWith("n1 is the only node"));
    }
}
