package sluice.app.control;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import sluice.app.daemon.DaemonFacts;
import sluice.app.home.Home;
import sluice.app.home.LockFile;

/** {@code sluice down}: ends the daemon with SIGTERM, and says what becomes of the jobs. */
public final class Down {
    private Down() {}

    public static int run(Home home) throws IOException {
        home.requireOurs("stop it");
        if (!Files.exists(home.daemonLock())) return notRunning(home);
        try (var _ = LockFile.take(home.controlLock())) {
            Optional<DaemonFacts> facts = DaemonFacts.ask(home);
            boolean wasRunning = new DaemonProcess(home).stop();
            // A controller that was killed has left its agent.
            if (!new DaemonProcess(home.asAgent()).stop() && !wasRunning) return notRunning(home);
            System.out.println("Sluice is down.");
            System.out.print(
                    home.part() == Home.Part.CONTROLLER
                            ? "Any running jobs carry on, and so does the cluster if it has another controller.\n"
                            : facts.map(DaemonFacts::state)
                                    .map(Down::fateOfJobs)
                                    .orElse("Any running jobs carry on.\n"));
            return 0;
        }
    }

    private static int notRunning(Home home) {
        System.out.println("Sluice is not running in " + home.folder() + ".");
        return 0;
    }

    private static String fateOfJobs(DaemonFacts.State daemon) {
        String running = daemon.runningJobs() == 0
                ? "No job is running.\n"
                : "Running jobs (" + daemon.runningJobs() + ") carry on, and `sluice up` adopts them again.\n";
        return daemon.waitingJobs() == 0
                ? running
                : running + "Waiting jobs (" + daemon.waitingJobs() + ") stay in the queue until `sluice up`.\n";
    }
}
