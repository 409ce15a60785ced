package sluice.app;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A cluster in a sandbox of its own, run through the built launcher. Scripts have its commands first on PATH,
 * {@code sluice} among them, and the helpers of cases/lib.sh.
 */
public final class TestCluster implements AutoCloseable {
    /** Four nodes of four CPUs in the partitions main and short. */
    public static final Path TESTBED = Sandbox.CASES.resolve("cluster.conf");

    private final Sandbox sandbox = new Sandbox();
    private final Path home;

    private TestCluster(String homeName) {
        home = sandbox.root().resolve(homeName);
        sandbox.export("SLUICE_HOME", home.toString());
        sandbox.export("PATH", home + "/bin:" + Sandbox.DIST + "/bin:" + System.getenv("PATH"));
        sandbox.export("TESTBED", TESTBED.toString());
        // Many short lives share few cores.
        sandbox.export("SLUICE_JAVA_OPTIONS", "-Dsluice.warmUpRounds=0");
    }

    /** Up, with the {@link #TESTBED} configuration. */
    public static TestCluster start() {
        return startWith("--config \"$TESTBED\"");
    }

    /** Up, with these options of {@code sluice up}. */
    public static TestCluster startWith(String options) {
        TestCluster cluster = notStarted();
        try {
            cluster.output("sluice up " + options);
            return cluster;
        } catch (RuntimeException | AssertionError e) {
            cluster.close();
            throw e;
        }
    }

    public static TestCluster notStarted() {
        return notStarted("home");
    }

    public static TestCluster notStarted(String homeName) {
        return new TestCluster(homeName);
    }

    public Path home() {
        return home;
    }

    public Sandbox sandbox() {
        return sandbox;
    }

    public Sandbox.Result run(String script) {
        return sandbox.run(script);
    }

    /** What a script prints, less the last line's end. It must succeed. */
    public String output(String script) {
        return sandbox.output(script);
    }

    public Sandbox.Running inBackground(String script) {
        return sandbox.start(script);
    }

    /** Until the script succeeds. */
    public void await(String script) {
        Await.until(script, () -> run(script).status() == 0);
    }

    public long daemonPid() {
        return Long.parseLong(Sandbox.read(home.resolve("sluice.pid")).strip());
    }

    /** {@code kill -9}, without waiting for it to take effect. */
    public void killDaemon() {
        assertTrue(ProcessHandle.of(daemonPid()).orElseThrow().destroyForcibly());
    }

    /** With the configuration that it had. */
    public void up() {
        output("sluice up");
    }

    public void crashAndRestart() {
        killDaemon();
        up();
    }

    /** Cancels every job, and says whether the queue then emptied. */
    public boolean clearQueue() {
        return run("scancel --user \"$(id -un)\"; eventually prints '' squeue -h")
                        .status()
                == 0;
    }

    public String log() {
        Path log = home.resolve("sluice.log");
        return Files.exists(log) ? Sandbox.read(log) : "";
    }

    /** Ends the jobs in order first, so that their cgroups are removed. */
    @Override
    public void close() {
        try (sandbox) {
            if (run("'" + Sandbox.DIST + "/libexec/sluice-client' probe").status() != 0) return;
            clearQueue();
            run("sluice down");
        }
    }
}
