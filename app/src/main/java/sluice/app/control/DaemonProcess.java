package sluice.app.control;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sluice.app.daemon.DaemonFacts;
import sluice.app.home.Build;
import sluice.app.home.Deadline;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.store.postgres.Password;

/** Starts and stops a home's daemon. The caller holds the home's control lock, or is the controller of that agent. */
public record DaemonProcess(Home home) {
    /** As an exit status, tells the script to become the daemon itself, so that systemd or a container has its pid. */
    static final int RUN_IN_FOREGROUND = 75;

    private static final Duration START_PATIENCE = Duration.ofMinutes(5);

    /** After this it is killed, which loses nothing. */
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(30);

    /** Passes on what the daemon says as it starts. Empty if it has ended, and said why. */
    public Optional<DaemonFacts> start(Build installed, List<String> arguments) throws IOException {
        Process daemon = detach(installed, arguments);
        var deadline = new Deadline(START_PATIENCE);
        Optional<DaemonFacts> facts;
        boolean alive;
        do {
            alive = daemon.isAlive();
            facts = DaemonFacts.ask(home);
        } while (facts.isEmpty() && alive && deadline.pause());
        byte[] said = Files.readAllBytes(home.console());
        System.err.writeBytes(said);
        if (facts.isPresent() || (!alive && said.length > 0)) return facts;
        String cause = alive
                ? "The daemon (pid " + daemon.pid() + ") has not answered in " + START_PATIENCE.toMinutes()
                        + " minutes."
                : "The daemon ended with status " + daemon.exitValue() + " as it started.";
        throw new Refused(Code.BAD_VALUE, cause, "Its log is " + home.log() + ".");
    }

    /** With SIGTERM. Returns whether it was running. */
    public boolean stop() throws IOException {
        boolean wasRunning = LockFile.isHeld(home.daemonLock());
        if (wasRunning) end();
        Files.deleteIfExists(home.pidFile()); // A crash leaves it, and commands would wait for a restart.
        return wasRunning;
    }

    private Process detach(Build installed, List<String> arguments) throws IOException {
        var command = new ArrayList<>(List.of(
                installed.client().toString(), "detach", installed.launcher().toString(), "daemon"));
        command.addAll(arguments);
        Files.deleteIfExists(home.console());
        var builder = new ProcessBuilder(command);
        // It starts jobs, and has no use for the store.
        if (home.part() == Home.Part.AGENT) builder.environment().keySet().removeAll(Password.VARIABLES);
        return builder.redirectInput(Path.of("/dev/null").toFile())
                .redirectOutput(ProcessBuilder.Redirect.appendTo(home.console().toFile()))
                .redirectErrorStream(true)
                .start();
    }

    private void end() throws IOException {
        Optional<ProcessHandle> daemon = Home.readLine(home.pidFile())
                .map(Digits::value)
                .filter(pid -> pid > 0)
                .flatMap(ProcessHandle::of);
        daemon.ifPresent(ProcessHandle::destroy);
        if (awaitUnlocked()) return;
        daemon.ifPresent(ProcessHandle::destroyForcibly);
        if (awaitUnlocked()) return;
        throw new Refused(
                Code.BAD_VALUE,
                "The process that holds " + home.daemonLock() + " does not end.",
                "Find it with `fuser`, and end it as its owner, on the host that it runs on.");
    }

    private boolean awaitUnlocked() throws IOException {
        var deadline = new Deadline(STOP_PATIENCE);
        while (LockFile.isHeld(home.daemonLock())) {
            if (!deadline.pause()) return false;
        }
        return true;
    }
}
