package sluice.app.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import sluice.model.fabric.FabricView;

/** One run of the {@link Watcher}, as the daemon holds it. What it complains of goes to the daemon's log. */
final class WatcherProcess implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(WatcherProcess.class.getName());
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(10);
    private static final long STOP_PATIENCE_SECONDS = 5;

    private final Process process;

    WatcherProcess(WatchSetting setting, Path directory) throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xms16m",
                "-XX:-UsePerfData",
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Watcher.class.getName()));
        setting.hosts().ifPresent(path -> command.add("--hosts=" + path));
        setting.adapter().ifPresent(name -> command.add("--adapter=" + name));
        var builder = new ProcessBuilder(command).directory(directory.toFile());
        // The launcher keeps the simulator's library out of the daemon.
        Optional.ofNullable(System.getenv("SLUICE_FABRIC_PRELOAD"))
                .ifPresent(library -> builder.environment().put("LD_PRELOAD", library));
        process = builder.start();
        Thread.ofPlatform().daemon().name("fabric-watcher-log").start(this::relayComplaints);
    }

    void begin(FabricView known) throws IOException {
        Frames.write(process.getOutputStream(), Optional.of(known));
    }

    /** Waits for the end of a sweep, which is empty if nothing has changed. Throws if the watcher has ended, or is stuck. */
    Optional<FabricView> next() throws IOException {
        var heard = new CompletableFuture<Boolean>();
        var _ = heard.orTimeout(LONGEST_SILENCE.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(_ -> process.toHandle().destroyForcibly());
        try {
            return Frames.read(process.getInputStream());
        } finally {
            heard.complete(true);
        }
    }

    @Override
    public void close() {
        try {
            process.getOutputStream().close();
            process.waitFor(STOP_PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (IOException _) {
            // It has ended already.
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        process.destroyForcibly();
    }

    private void relayComplaints() {
        try (BufferedReader lines = process.errorReader(UTF_8)) {
            String last = "";
            for (String line; (line = lines.readLine()) != null; last = line) {
                if (!line.equals(last)) LOG.log(Level.INFO, "The fabric's watcher: " + line);
            }
        } catch (IOException _) {
            // The pipe is closed when the process ends.
        }
    }
}
