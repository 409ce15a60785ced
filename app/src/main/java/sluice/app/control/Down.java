package sluice.app.control;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import sluice.app.daemon.DaemonFacts;
import sluice.app.home.Deadline;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;

/** {@code sluice down}: ends the daemon with SIGTERM, and says what becomes of the jobs. */
public final class Down {
    /** After this it is killed, which loses nothing. */
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(30);

    private Down() {}

    public static int run(Home home) throws IOException {
        home.requireOurs("stop it");
        if (!Files.exists(home.daemonLock())) return notRunning(home);
        try (var _ = LockFile.take(home.controlLock())) {
            Optional<DaemonFacts> facts = DaemonFacts.ask(home);
            boolean wasRunning = LockFile.isHeld(home.daemonLock());
            if (wasRunning) stop(home);
            Files.deleteIfExists(home.pidFile()); // A crash leaves it, and commands would wait for a restart.
            if (!wasRunning) return notRunning(home);
            System.out.println("Sluice is down.");
            System.out.print(facts.map(Down::fateOfJobs).orElse("Any running jobs carry on.\n"));
            return 0;
        }
    }

    private static int notRunning(Home home) {
        System.out.println("Sluice is not running in " + home.folder() + ".");
        return 0;
    }

    private static void stop(Home home) throws IOException {
        Optional<ProcessHandle> daemon = Home.readLine(home.pidFile())
                .map(Digits::value)
                .filter(pid -> pid > 0)
                .flatMap(ProcessHandle::of);
        daemon.ifPresent(ProcessHandle::destroy);
        if (awaitUnlocked(home)) return;
        daemon.ifPresent(ProcessHandle::destroyForcibly);
        if (awaitUnlocked(home)) return;
        throw new Refused(
                Code.BAD_VALUE,
                "The process that holds " + home.daemonLock() + " does not end.",
                "Find it with `fuser`, and end it as its owner, on the host that it runs on.");
    }

    private static boolean awaitUnlocked(Home home) throws IOException {
        var deadline = new Deadline(STOP_PATIENCE);
        while (LockFile.isHeld(home.daemonLock())) {
            if (!deadline.pause()) return false;
        }
        return true;
    }

    private static String fateOfJobs(DaemonFacts daemon) {
        String running = daemon.runningJobs() == 0
                ? "No job is running.\n"
                : "Running jobs (" + daemon.runningJobs() + ") carry on, and `sluice up` adopts them again.\n";
        return daemon.waitingJobs() == 0
                ? running
                : running + "Waiting jobs (" + daemon.waitingJobs() + ") stay in the queue until `sluice up`.\n";
    }
}
