package sluice.app.doctor;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import sluice.app.daemon.DaemonFacts;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.text.Text;

/** The daemon, its link to the controller, and the cluster's nodes. */
final class ClusterCheck {
    private static final String DAEMON = "daemon";
    private static final String NODES = "nodes";
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private record Trouble(boolean silent, String state, String reason) {}

    private ClusterCheck() {}

    static List<Diagnosis> of(Home home, Optional<DaemonFacts> daemon) throws IOException {
        if (daemon.isEmpty()) return List.of(absent(home));
        List<Diagnosis> found = new ArrayList<>();
        found.add(Diagnosis.ok(DAEMON, "It runs: " + daemon.get().summary()));
        DaemonFacts.Link link = daemon.get().link();
        if (!link.trouble().isEmpty()) {
            found.add(Diagnosis.problem("controller", link.trouble(), ""));
            return found;
        }
        if (!link.leaseEnd().isEmpty())
            found.add(Diagnosis.ok("controller", "Connected, with a lease until " + link.leaseEnd() + "."));
        found.addAll(askForNodes(home));
        return found;
    }

    private static Diagnosis absent(Home home) throws IOException {
        if (!home.isOurs())
            return Diagnosis.problem(
                    DAEMON, "The shared cluster does not answer.", "Ask an administrator to start it.");
        if (LockFile.isHeld(home.daemonLock())) {
            return Diagnosis.problem(
                    DAEMON,
                    "It does not answer: it is starting, stopping or stuck.",
                    "See " + home.log() + ". `sluice down` ends it, and running jobs carry on.");
        }
        return Files.exists(home.pidFile())
                ? Diagnosis.warning(
                        DAEMON, "It was killed, or the machine restarted.", "`sluice up` carries on from there.")
                : Diagnosis.ok(
                        DAEMON, "It is not running. What follows holds for one that is started from this shell.");
    }

    private static List<Diagnosis> askForNodes(Home home) throws IOException {
        var builder = new ProcessBuilder(home.commands().resolve("sinfo").toString(), "-ahN", "-o", "%N|%T|%E")
                .redirectErrorStream(true);
        builder.environment().keySet().retainAll(Set.of("SLUICE_HOME"));
        Process sinfo = builder.start();
        CompletableFuture<Void> giveUp = CompletableFuture.runAsync(
                sinfo::destroyForcibly, CompletableFuture.delayedExecutor(PATIENCE.toSeconds(), TimeUnit.SECONDS));
        try (InputStream output = sinfo.getInputStream()) {
            String answer = Text.decode(output.readAllBytes());
            if (sinfo.onExit().join().exitValue() == 0)
                return nodes(answer.lines().toList());
            if (answer.contains(Code.ACCESS_DENIED.slurmWording()) && !home.isOurs())
                return List.of(Diagnosis.ok(NODES, "Only administrators may list them."));
            return List.of(
                    Diagnosis.warning(NODES, "sinfo did not list them. " + answer.strip(), "See " + home.log() + "."));
        } finally {
            giveUp.cancel(false);
        }
    }

    /** Takes lines of {@code NAME|STATE|REASON}, in which a node may come more than once. */
    static List<Diagnosis> nodes(List<String> lines) {
        Set<String> all = new LinkedHashSet<>();
        Map<Trouble, List<String>> troubled = new LinkedHashMap<>();
        for (String line : lines) {
            String[] fields = line.split("\\|", 3);
            if (fields.length < 3 || !all.add(fields[0])) continue;
            boolean silent = fields[1].endsWith("*");
            if (silent || fields[1].matches("(down|drain|fail|inval).*")) {
                var trouble = new Trouble(silent, fields[1].replaceFirst("\\W+$", ""), fields[2]);
                troubled.computeIfAbsent(trouble, _ -> new ArrayList<>()).add(fields[0]);
            }
        }
        int serving =
                all.size() - troubled.values().stream().mapToInt(List::size).sum();
        List<Diagnosis> found = new ArrayList<>();
        String text = "In service: " + serving + " of " + all.size() + ".";
        found.add(
                serving > 0 || all.isEmpty()
                        ? Diagnosis.ok(NODES, text)
                        : Diagnosis.problem(NODES, text + " No job can start.", ""));
        troubled.forEach((trouble, names) -> found.add(describe(trouble, HostList.fold(names))));
        return found;
    }

    private static Diagnosis describe(Trouble trouble, String names) {
        String reason =
                trouble.reason().isEmpty() || trouble.reason().equals("none") ? "" : " (" + trouble.reason() + ")";
        return trouble.silent()
                ? Diagnosis.warning(
                        NODES,
                        names + ": not responding" + reason + ".",
                        "Run `sluice doctor` there. A machine that has never joined needs the line that `sluice token` prints.")
                : Diagnosis.warning(
                        NODES,
                        names + ": " + trouble.state() + reason + ".",
                        "Once that is mended, run `scontrol update NodeName=" + names + " State=RESUME`.");
    }
}
