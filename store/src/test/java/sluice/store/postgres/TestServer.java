package sluice.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.model.text.Text;
import sluice.store.sql.Database;

/** The one server of this module's tests. It starts when it is first needed, and ends with the JVM. */
final class TestServer {
    private static @Nullable Server server;
    private static @Nullable Path folder;

    private TestServer() {}

    static boolean isInstalled() throws IOException, InterruptedException {
        return new ProcessBuilder("src/test/postgres", "installed").start().waitFor() == 0;
    }

    static synchronized Server emptyDatabase() {
        if (server == null) {
            String url = run("src/test/postgres", "database", folder().toString(), "test");
            server = new Server(
                    PostgresUrl.parse(url), new Password(Optional.of(folder().resolve("password")), Map.of()));
        }
        try (Database database = server.connect(Server.Purpose.UPKEEP)) {
            database.script("DROP SCHEMA IF EXISTS sluice CASCADE");
        }
        return server;
    }

    static void crashAndRestart() {
        run("src/test/postgres", "stop", folder().toString());
        run("src/test/postgres", "start", folder().toString());
    }

    private static synchronized Path folder() {
        if (folder != null) return folder;
        String made = run("mktemp", "-d", "/tmp/sluice-postgres-XXXXXX");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            run("src/test/postgres", "stop", made);
            run("rm", "-rf", made);
        }));
        run("src/test/postgres", "start", made, "fsync = off", "idle_session_timeout = 1h");
        folder = Path.of(made);
        return folder;
    }

    private static String run(String... command) {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = Text.decode(process.getInputStream().readAllBytes()).strip();
            assertEquals(0, process.onExit().join().exitValue(), output);
            return output;
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
