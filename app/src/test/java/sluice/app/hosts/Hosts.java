package sluice.app.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import sluice.app.Sandbox;

/**
 * The hosts of src/test/hosts/hosts.sh, for all tests of a class; the first is the controller's. Their users are root,
 * ada (who is in the group lab), bob and cyd. Nobody has SLUICE_HOME set.
 */
final class Hosts implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    private static final Path SOURCES = Path.of("src/test").toAbsolutePath();

    private final List<String> names;
    private Sandbox sandbox;
    private boolean made;
    private boolean spoilt;

    Hosts(String... names) {
        this.names = List.of(names);
    }

    /** A user's shell on a host. */
    final class Shell {
        private final String user;
        private final String host;

        private Shell(String user, String host) {
            this.user = user;
            this.host = host;
        }

        Sandbox.Running start(String script) {
            return sandbox.start(withHelpers("as " + user + " " + host + " '" + script.replace("'", "'\\''") + "'"));
        }

        Sandbox.Result run(String script) {
            return start(script).finish();
        }

        /** What the script prints, less the last line's end. It must succeed. */
        String output(String script) {
            Sandbox.Result result = run(script);
            assertEquals(0, result.status(), () -> script + "\n" + result.out() + result.err());
            return result.out().stripTrailing();
        }

        /** Until the script prints this. */
        void await(String expected, String script) {
            output("check() { " + script + "; }; eventually prints '" + expected + "' check || { check; false; }");
        }

        void assertRefused(String words, String script) {
            Sandbox.Result result = run(script);
            assertNotEquals(0, result.status(), () -> script + "\n" + result);
            assertTrue(result.err().contains(words), () -> script + "\n" + result);
        }
    }

    Shell shell(String user, String host) {
        return new Shell(user, host);
    }

    /** Outside all hosts. */
    String output(String script) {
        return sandbox.output(withHelpers(script));
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        sandbox = new Sandbox();
        assumeTrue(
                List.of("ip", "unshare", "nsenter", "setpriv").stream().allMatch(Sandbox::hasProgram),
                "needs iproute2 and util-linux");
        String probe = "((UID == 0)) && unshare --net --uts --mount --ipc sh -ec 'mount -n -t sysfs none /sys/class;"
                + " ip link add type bridge; ip link add type veth'";
        assumeTrue(sandbox.run(probe).status() == 0, "needs root, with the right to make namespaces and bridges");
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "needs two CPUs, for two jobs on a node");
        assumeFalse(
                Stream.of(Sandbox.DIST, sandbox.root(), Path.of(System.getProperty("java.home")))
                        .anyMatch(path -> path.startsWith("/var/lib") || path.startsWith("/run")),
                "the hosts have a /var/lib and a /run of their own, which would hide this build");
        sandbox.export("SOURCES", SOURCES.toString());
        sandbox.export("PATH", Sandbox.DIST + "/bin:" + System.getenv("PATH"));
        sandbox.export("SLUICE_JAVA_OPTIONS", "-Dsluice.warmUpRounds=0");
        sandbox.export("PATIENCE", "60");
        output("set -e; make_hosts " + String.join(" ", names));
        made = true;
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        assumeFalse(spoilt && names.size() > 1, "an earlier test failed, and may have left a host cut off");
    }

    @Override
    public void afterEach(ExtensionContext context) {
        spoilt |= context.getExecutionException()
                .filter(AssertionError.class::isInstance)
                .isPresent();
        assertEquals(0, clearQueue().status());
        assertEquals("", output("grep -h -A5 ' ERROR ' \"$SANDBOX\"/hosts/*/sluice/sluice.log; true"));
    }

    /** Ends the jobs and daemons in order first, so that their cgroups are removed. */
    @Override
    public void afterAll(ExtensionContext context) {
        try (var _ = sandbox) {
            if (!made) return;
            if (shell("root", names.getFirst()).run("squeue").status() == 0) clearQueue();
            output("for host in " + String.join(" ", names) + "; do as root $host 'sluice down' & done; wait");
        }
    }

    private Sandbox.Result clearQueue() {
        return shell("root", names.getFirst())
                .run("squeue -h -o %F | xargs -r scancel; eventually prints '' squeue -h");
    }

    private static String withHelpers(String script) {
        return ". \"$SOURCES/hosts/hosts.sh\"\n" + script;
    }
}
