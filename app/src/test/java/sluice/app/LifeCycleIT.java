package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import sluice.app.Sandbox.Result;

/** {@code sluice up}, {@code down}, {@code status} and {@code env}. */
class LifeCycleIT {
    private final TestCluster cluster = TestCluster.notStarted();

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void theFirstCommandStartsAClusterOnThisMachineAndRunsTheExample() {
        Path example = Path.of("../examples/hello.sh").toAbsolutePath();
        assertEquals("Submitted batch job 1", cluster.output("sluice sbatch --wait '" + example + "'"));
        assertEquals(
                cluster.output("echo Hello from job 1 on $(uname -n | cut -d. -f1)"),
                cluster.output("cat slurm-1.out"));
        assertEquals("700", cluster.output("stat -c %a \"$SLUICE_HOME\""));
    }

    @Test
    void upsThatRaceShareOneDetachedDaemon() {
        String said = cluster.output(
                "for i in 1 2 3; do { sluice up || echo failed; } 7>inherited & done | cut -d: -f1 | sort");
        assertEquals("Sluice is already up\nSluice is already up\nSluice is up", said);
        long pid = cluster.daemonPid();
        assertEquals(Long.toString(pid), cluster.output("cut -d' ' -f6 /proc/" + pid + "/stat"), "its session");
        assertFalse(cluster.output("ls -l /proc/" + pid + "/fd").contains("inherited"));
    }

    @Test
    void theConfigurationIsRememberedUntilDetectionIsAskedFor() {
        cluster.output("cp \"$TESTBED\" slurm.conf; sluice up --config slurm.conf");
        assertEquals("", cluster.run("sluice up --config=slurm.conf").err());
        assertTrue(cluster.run("sluice up --detect").err().contains("different configuration"));
        assertTrue(cluster.run("echo KillWait=3 >>slurm.conf; sluice up").err().contains("different configuration"));
        assertEquals("n[1-4]", cluster.output("sluice down >&2; cd /; sluice sinfo -h -p main -o %N"));
        assertEquals(
                "1", cluster.output("{ sluice down; sluice up --detect; sluice down; } >&2; sluice sinfo -h -o %D"));
    }

    @Test
    void aBadConfigurationIsNamedWithItsLineAndStartsNothing() {
        Result bad =
                cluster.run("printf 'KillWait=2\\nNodeName=n1 CPUs=many\\n' >bad.conf; sluice up --config bad.conf");
        assertEquals(1, bad.status());
        assertTrue(bad.err().matches("sluice: error: .*bad\\.conf:2: .*\n"), bad.err());
        Result missing = cluster.run("sluice up --config missing.conf");
        assertTrue(missing.err().contains("missing.conf: No such file or directory"), missing.err());
        assertEquals(3, cluster.run("sluice status").status());

        Result doubtful = cluster.run("{ cat \"$TESTBED\"; echo NoSuchKey=1; } >odd.conf; sluice up --config odd.conf");
        assertEquals(0, doubtful.status());
        assertTrue(doubtful.err().matches("sluice: warning: .*odd\\.conf:\\d+: .*NoSuchKey.*\n"), doubtful.err());
    }

    @Test
    void downLeavesJobsRunningAndSaysSo() {
        cluster.output("""
                sluice up --config "$TESTBED"
                await_state $(submit --wrap 'until [ -e go ]; do sleep 0.1; done; touch ended; exit 4') RUNNING
                submit --hold --wrap true""");
        String status = cluster.output("sluice status");
        assertTrue(status.contains("1 running, 1 waiting") && status.contains(cluster.home() + "/sluice.log"), status);
        assertEquals("""
                Sluice is down.
                Running jobs (1) carry on, and `sluice up` adopts them again.
                Waiting jobs (1) stay in the queue until `sluice up`.""", cluster.output("sluice down"));
        assertTrue(cluster.run("squeue").err().contains("is not running. Start it with `sluice up`."));
        cluster.output("touch go; eventually test -e ended");
        cluster.up();
        assertEquals("FAILED|4:0\nPENDING|0:0", cluster.output("await_end 1; sacct -nPX -j 1,2 -o State,ExitCode"));
    }

    @Test
    void inTheForegroundItIsTheDaemonAndSigtermStopsItCleanly() {
        Sandbox.Running daemon = cluster.inBackground("exec sluice up --foreground");
        Await.until("it is up", () -> daemon.outSoFar().startsWith("Sluice is up"));
        assertEquals(daemon.process().pid(), cluster.daemonPid());
        daemon.process().destroy();
        assertEquals(0, daemon.finish().status());
        assertFalse(Files.exists(cluster.home().resolve("sluice.pid")));
        Await.until("no process is left", () -> cluster.sandbox().processes().isEmpty());
    }

    @Test
    void aRebuildDisturbsNoDaemonAndAnOldBuildGoesOnceItsJobsHaveEnded() {
        cluster.output(
                "cp -a '" + Sandbox.DIST + "' other; echo other >other/build-id; other/bin/sluice up; rm -r other");
        cluster.output(
                "submit --wrap 'touch started; until [ -e go ]; do sleep 0.1; done'; eventually test -e started");
        String newer = "'" + Sandbox.DIST + "/bin/sluice'";
        assertTrue(cluster.run(newer + " up").err().contains("different build"));
        cluster.output("sluice down; " + newer + " up; test -d \"$SLUICE_HOME/builds/other\"");
        assertEquals("COMPLETED", cluster.output("touch go; await_end 1; sacct -nPX -o State"));
        cluster.crashAndRestart();
        cluster.await("test ! -e \"$SLUICE_HOME/builds/other\"");
    }

    @Test
    void theWarmUpLeavesNoTraceAndOneMachineLoadsNoNetworkLibrary() {
        cluster.output("SLUICE_JAVA_OPTIONS=\"-Dsluice.warmUpRounds=2 -Xlog:class+load:file=$PWD/classes\" sluice up");
        Await.until("the warm-up ends", () -> cluster.log().lines().count() > 1);
        assertTrue(cluster.log().endsWith("Warmed up.\n"), cluster.log());
        assertEquals("1", cluster.output("sacct -n; submit --hold --wrap true"));
        assertEquals(
                "org.sqlite",
                cluster.output(
                        "grep -oE 'io.netty|org.(bouncycastle|postgresql|sqlite)|sun.security.ssl' classes | sort -u"));
    }

    @Test
    void misuseIsNamedAndStartsNothing() {
        for (String line : List.of("sluice frobnicate", "sluice up --fast", "sluice up --config", "sluice down now")) {
            Result result = cluster.run(line);
            assertNotEquals(0, result.status(), line);
            assertTrue(result.err().matches("sluice: error: .*\n"), result.err());
        }
        assertFalse(Files.exists(cluster.home().resolve("sluice.pid")));
        assertTrue(cluster.output("sluice --version").matches("sluice \\d+\\.\\d+.* \\(build \\w+\\)"));
    }
}
