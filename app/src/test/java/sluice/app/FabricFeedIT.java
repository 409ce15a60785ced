package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The testbed's nodes on a simulated fabric, beside OpenSM: n1 and n3 on one leaf, and n2 and n4, which needs the map, on the other. */
class FabricFeedIT {
    private static final String NET = """
            Ca 1 "n1" # "n1 mlx5_0"
            [1] "left"[1]

            Ca 1 "n2" # "n2 mlx5_0"
            [1] "right"[1]

            Ca 1 "n3" # "n3 HCA-1"
            [1] "left"[2]

            caguid=0x4000
            Ca 1 "n4" # "localhost HCA-1"
            [1] "right"[2]

            Switch 3 "left"
            [1] "n1"[1]
            [2] "n3"[1]
            [3] "top"[1]

            Switch 3 "right"
            [1] "n2"[1]
            [2] "n4"[1]
            [3] "top"[2]

            Switch 3 "top"
            [1] "left"[3]
            [2] "right"[3]
            """;

    @Test
    void theLiveFabricPlacesJobsAndDrainsAndResumesNodes() throws IOException {
        assumeTrue(
                Stream.of("ibsim", "ibsim-run", "opensm").allMatch(Sandbox::hasProgram),
                "needs ibsim and opensm on PATH");
        try (TestCluster cluster = TestCluster.notStarted()) {
            Files.writeString(cluster.sandbox().directory().resolve("net"), NET);
            cluster.sandbox()
                    .export(
                            "IBSIM_SOCKNAME",
                            cluster.sandbox().root().getFileName().toString());
            cluster.output("""
                    set -e
                    mkfifo console
                    stdbuf -oL ibsim -s net <>console >ibsim.log 2>&1 &
                    eventually grep -q 'simulator ready' ibsim.log
                    OSM_CACHE_DIR=$PWD OSM_TMP_DIR=$PWD ibsim-run opensm -d2 -f "$PWD/opensm.log" >/dev/null 2>&1 &
                    eventually grep -qs 'SUBNET UP' opensm.log
                    echo 'PerformanceSet "right"[1] PortCounters.SymbolErrorCounter=7' >console
                    eventually grep -q 'has been set' ibsim.log
                    echo 0x4000 n4 >hosts
                    ibsim-run sluice up --config "$TESTBED" --fabric --fabric-hosts hosts
                    eventually prints 3 sh -c 'scontrol show topology | wc -l'""");
            watcherOf(cluster).destroyForcibly();
            assertEquals(
                    "top.right.n2\ntop.right.n4", cluster.output("srun -N2 -x n1 printenv SLURM_TOPOLOGY_ADDR | sort"));

            // The verbs are tried while the watcher is awaited.
            assertEquals("""
                    down     left[2]: no link
                    down     right[2]: no link
                    errors   right[1] - n2[1]: SymbolErrorCounter=7
                    empty    top[3]: no link, and no sign of an earlier one""", cluster.output("""
                    scontrol update NodeName=n3 State=DRAIN Reason=fan
                    printf '%s\\n' 'Unlink "n3"' 'Unlink "n4"' 'Dump "unlinked"' >console
                    eventually grep -q unlinked ibsim.log
                    ibsim-run sluice fabric links | grep -E '^(down|empty|errors.*Symbol)'"""));
            awaitReasons(cluster, "n3 fan\nn4 InfiniBand link down: right port 2");

            ProcessHandle watcher = watcherOf(cluster);
            cluster.killDaemon();
            Await.until(
                    "the watcher ends with its daemon",
                    () -> watcher.info().command().isEmpty());
            assertEquals("""
                    SwitchName=left Nodes=n[1,3]
                    SwitchName=right Nodes=n[2,4]
                    SwitchName=top Switches=left,right""", cluster.output("""
                    set -e
                    printf 'ReLink "%s"\\n' n3 n4 >console
                    ibsim-run sluice up >&2
                    ibsim-run sluice fabric topology --hosts hosts | grep -v '^#'"""));
            awaitReasons(cluster, "n3 fan");
        }
    }

    private static void awaitReasons(TestCluster cluster, String reasons) {
        cluster.output("eventually prints '" + reasons + "' sinfo -h -R -S N -o '%N %E'");
    }

    private static ProcessHandle watcherOf(TestCluster cluster) {
        return ProcessHandle.of(cluster.daemonPid())
                .orElseThrow()
                .children()
                .filter(child -> child.info().command().orElse("").endsWith("/java"))
                .findFirst()
                .orElseThrow();
    }
}
