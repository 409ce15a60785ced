package sluice.app.control;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sluice.app.daemon.Configuration;
import sluice.app.daemon.DaemonFacts;
import sluice.app.daemon.UpOptions;
import sluice.app.home.Build;
import sluice.app.home.Deadline;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/**
 * {@code sluice up}: installs this build in the home, starts its daemon, and returns once that answers. The control lock
 * makes two at once take turns, and the second then finds the cluster up.
 */
public final class Up {
    /** Tells the script to become the daemon itself, so that systemd or a container has the daemon's own pid. */
    private static final int RUN_IN_FOREGROUND = 75;

    private static final Duration START_PATIENCE = Duration.ofMinutes(5);

    private final Home home;
    private final Build build;
    private final UpOptions options;

    public Up(Home home, Build build, UpOptions options) {
        this.home = home;
        this.build = build;
        this.options = options;
    }

    public int run() throws IOException {
        try (var _ = LockFile.take(home.controlLock())) {
            Optional<DaemonFacts> running = DaemonFacts.ask(home);
            if (running.isPresent()) {
                reportRunning(running.get());
                return 0;
            }
            Build installed = build.installIn(home);
            return options.foreground() ? RUN_IN_FOREGROUND : awaitAnswer(startDetached(installed));
        }
    }

    private void reportRunning(DaemonFacts daemon) throws IOException {
        System.out.println("Sluice is already up: " + daemon.summary());
        if (!daemon.build().equals(build.id())) noteDifference("build");
        if (!daemon.configDigest().equals(wantedConfigDigest())) noteDifference("configuration");
    }

    /** A remembered file that has gone or gone bad differs from what runs, but is no reason to fail. */
    private String wantedConfigDigest() throws IOException {
        try {
            return Configuration.load(options.configFile(home)).digest();
        } catch (Refused refused) {
            if (options.config() != null) throw refused;
            return "";
        }
    }

    private static void noteDifference(String what) {
        System.err.println("sluice: warning: The daemon runs with a different " + what
                + ". To switch, run `sluice down` and then this command again; running jobs carry on.");
    }

    private Process startDetached(Build installed) throws IOException {
        var command = new ArrayList<>(List.of(
                installed.client().toString(), "detach", installed.launcher().toString(), "daemon"));
        command.addAll(options.arguments());
        Files.deleteIfExists(home.console());
        return new ProcessBuilder(command)
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectOutput(ProcessBuilder.Redirect.appendTo(home.console().toFile()))
                .redirectErrorStream(true)
                .start();
    }

    private int awaitAnswer(Process daemon) throws IOException {
        var deadline = new Deadline(START_PATIENCE);
        Optional<DaemonFacts> facts;
        boolean alive;
        do {
            alive = daemon.isAlive();
            facts = DaemonFacts.ask(home);
        } while (facts.isEmpty() && alive && deadline.pause());
        byte[] said = Files.readAllBytes(home.console());
        System.err.writeBytes(said);
        if (facts.isPresent()) {
            System.out.println("Sluice is up: " + facts.get().summary());
            return 0;
        }
        if (!alive && said.length > 0) return 1;
        String cause = alive
                ? "The daemon (pid " + daemon.pid() + ") has not answered in " + START_PATIENCE.toMinutes()
                        + " minutes."
                : "The daemon ended with status " + daemon.exitValue() + " as it started.";
        throw new Refused(Code.BAD_VALUE, cause, "Its log is " + home.log() + ".");
    }
}
