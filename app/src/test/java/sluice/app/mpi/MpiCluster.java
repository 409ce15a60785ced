package sluice.app.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import sluice.app.Sandbox;
import sluice.app.TestCluster;

/** One cluster for all tests of a class. Its scripts, and their tasks in bash, have the functions of src/test/mpi/pmi.sh. */
final class MpiCluster implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    private static final Path SOURCES = Path.of("src/test/mpi").toAbsolutePath();

    private @Nullable TestCluster cluster;

    @Override
    public void beforeAll(ExtensionContext context) {
        cluster = TestCluster.start();
        cluster.sandbox().export("SOURCES", SOURCES.toString());
        cluster.sandbox().export("BASH_ENV", SOURCES.resolve("pmi.sh").toString());
    }

    @Override
    public void afterEach(ExtensionContext context) {
        assertTrue(get().clearQueue());
        assertFalse(get().log().contains(" ERROR "), get()::log);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (cluster != null) cluster.close();
    }

    TestCluster get() {
        return Objects.requireNonNull(cluster);
    }

    String output(String script) {
        return get().output(script);
    }

    /** Returns its standard error, which has this among its lines. */
    String assertEnds(int status, String errorLine, String script) {
        Sandbox.Result result = get().run(script);
        assertEquals(status, result.status(), result::toString);
        assertEquals(
                1,
                result.err()
                        .lines()
                        .filter(("srun: error: " + errorLine)::equals)
                        .count(),
                result::toString);
        return result.err();
    }
}
