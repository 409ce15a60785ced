package sluice.app.control;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import sluice.app.daemon.DaemonFacts;
import sluice.app.fabric.FeedStatus;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.app.home.Role;

/** {@code sluice status}. */
public final class Status {
    /** As for a system service. */
    private static final int NOT_RUNNING = 3;

    /** A member runs, but has no connection to its controller; or a controller has none to its database. */
    private static final int CUT_OFF = 1;

    private Status() {}

    public static int run(Home home) throws IOException {
        Optional<DaemonFacts> facts = DaemonFacts.ask(home);
        if (facts.isPresent()) {
            DaemonFacts daemon = facts.get();
            System.out.println("Sluice is running: " + daemon.summary());
            DaemonFacts.Link link = daemon.link();
            printRows(link);
            if (link.standsBy()) {
                row("Jobs", "the leader has them");
            } else if (link.leaseEnd().isEmpty()) {
                row(
                        "Jobs",
                        daemon.state().runningJobs() + " running, "
                                + daemon.state().waitingJobs() + " waiting");
            } else {
                row("Link", link.trouble().isEmpty() ? "connected" : link.trouble());
                row("Lease", "until " + link.leaseEnd());
                row("Jobs", daemon.state().runningJobs() + " running here");
            }
            FeedStatus.readFrom(home).ifPresent(fabric -> row("Fabric", fabric));
            row("Since", daemon.started());
            row("Build", daemon.build());
        } else {
            System.out.println(whySilent(home));
            DaemonFacts agent = home.part() == Home.Part.CONTROLLER
                    ? DaemonFacts.ask(home.asAgent()).orElse(null)
                    : null;
            if (agent != null) {
                row("Agent", "still serves this machine's commands and nodes (pid " + agent.pid() + ")");
                printRows(agent.link());
            }
            if (home.isOurs() && Role.of(home) instanceof Role.Joined joined) row("Role", joined.summary());
        }
        (home.part() == Home.Part.CONTROLLER ? DaemonFacts.ask(home.asAgent()) : facts)
                .map(DaemonFacts::web)
                .filter(web -> !web.isEmpty())
                .ifPresent(web -> row("Web", web));
        row("Home", home.folder().toString());
        row("Log", home.log().toString());
        return facts.map(daemon -> daemon.link().trouble().isEmpty() ? 0 : CUT_OFF)
                .orElse(NOT_RUNNING);
    }

    static void printRows(DaemonFacts.Link link) {
        link.rows()
                .lines()
                .map(line -> line.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> row(pair[0], pair[1]));
    }

    private static String whySilent(Home home) throws IOException {
        if (!home.isOurs()) return "This machine's shared cluster does not answer. Ask an administrator to start it.";
        if (LockFile.isHeld(home.daemonLock())) {
            return "Sluice does not answer: its daemon is starting, stopping or stuck. `sluice down` ends it.";
        }
        return Files.exists(home.pidFile())
                ? "Sluice is not running: its daemon was killed, or the machine restarted. `sluice up` carries on from there."
                : "Sluice is not running. `sluice up` starts it.";
    }

    private static void row(String label, String value) {
        System.out.println("  " + label + ":" + " ".repeat("Leader ".length() - label.length()) + value);
    }
}
