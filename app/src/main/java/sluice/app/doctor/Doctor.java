package sluice.app.doctor;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import sluice.app.daemon.Configuration;
import sluice.app.daemon.DaemonFacts;
import sluice.app.home.Home;
import sluice.app.home.Role;
import sluice.app.machine.Machine;
import sluice.model.config.NodeConfig;
import sluice.model.refusal.Refused;
import sluice.node.confine.Rule;
import sluice.node.hardware.Gpus;
import sluice.node.hardware.SystemFiles;

/** Examines the running daemon's process, or without one this process, which stands for a daemon started from the same shell. */
public final class Doctor {
    private static final String CONFIGURATION = "configuration";
    private static final int MAX_CONFIGURATION_WARNINGS = 10;

    private final Home home;
    private final SystemFiles files = new SystemFiles(Path.of("/"));
    private final List<Diagnosis> found = new ArrayList<>();

    public Doctor(Home home) {
        this.home = home;
    }

    /** Returns 1 if it has found a problem. */
    public int run(PrintStream out) throws IOException {
        examine();
        for (Diagnosis each : found) {
            out.println(row(each.level().name().toLowerCase(Locale.ROOT), each.topic(), each.text()));
            if (!each.remedy().isEmpty()) out.println(row("", "", each.remedy()));
        }
        long problems = count(Diagnosis.Level.PROBLEM);
        out.println();
        out.println(counted(problems, "problem") + ", " + counted(count(Diagnosis.Level.WARNING), "warning") + ".");
        return problems == 0 ? 0 : 1;
    }

    private void examine() throws IOException {
        Optional<DaemonFacts> daemon = DaemonFacts.ask(home);
        String process = daemon.map(facts -> Long.toString(facts.pid())).orElse("self");
        found.addAll(ClusterCheck.of(home, daemon));
        Optional<Role> role = role();
        Optional<Configuration> configuration =
                role.filter(Role.Head.class::isInstance).isPresent() ? configuration(daemon) : Optional.empty();
        found.addAll(HomeCheck.of(home.folder()));
        if (!files.exists("/proc/" + process + "/status")) {
            found.add(Diagnosis.warning("daemon", "Its process is hidden from you.", "Run `sluice doctor` as root."));
        } else {
            if (role.filter(Role::submitOnly).isEmpty()) examineNode(process, daemon.isPresent(), configuration);
            found.addAll(new ProcessCheck(files, process).all());
        }
        found.add(SoftwareCheck.commands(System.getenv().getOrDefault("PATH", "")));
    }

    private void examineNode(String process, boolean running, Optional<Configuration> configuration) {
        Optional<Set<Rule>> published = Rule.published(home.spool());
        Optional<Set<Rule>> configured = configuration.map(loaded -> Rule.of(loaded.cluster()));
        Set<Rule> rules = (running ? published.or(() -> configured) : configured.or(() -> published)).orElse(Set.of());
        List<NodeConfig> nodes = configuration.stream()
                .flatMap(loaded -> loaded.cluster().nodes().stream())
                .filter(Machine.here().hosts())
                .toList();
        List<Gpus.Gpu> gpus = Gpus.detect(files);
        boolean anyDevice = !gpus.isEmpty()
                || nodes.stream().anyMatch(node -> !node.devices().isEmpty());
        found.addAll(new ConfinementCheck(files, process, rules).all(anyDevice));
        found.addAll(DeviceCheck.of(files, gpus, nodes));
        found.add(SoftwareCheck.libpmix(files, process));
    }

    /** Empty for an ordinary user of a shared cluster, who cannot read it. */
    private Optional<Role> role() throws IOException {
        try {
            return home.isOurs() ? Optional.of(Role.of(home)) : Optional.empty();
        } catch (Refused damaged) {
            found.add(Diagnosis.problem(
                    "home", damaged.refusal().cause(), damaged.refusal().remedy()));
            return Optional.empty();
        }
    }

    private Optional<Configuration> configuration(Optional<DaemonFacts> daemon) throws IOException {
        Configuration loaded;
        try {
            loaded = Configuration.load(Home.readLine(home.configPointer()).map(Path::of));
        } catch (Refused bad) {
            found.add(Diagnosis.problem(
                    CONFIGURATION, bad.refusal().cause(), bad.refusal().remedy()));
            return Optional.empty();
        }
        if (loaded.file().isEmpty() && Files.exists(home.storePointer())) {
            found.add(Diagnosis.ok(CONFIGURATION, "The database has the one in force, and this home names no file."));
            return Optional.empty();
        }
        if (loaded.file().isEmpty()) {
            found.add(Diagnosis.ok(CONFIGURATION, "There is no slurm.conf, so the hardware is detected."));
            return Optional.of(loaded);
        }
        Path file = loaded.file().get();
        found.add(Diagnosis.ok(CONFIGURATION, file + " loads."));
        List<String> warnings = loaded.warnings();
        warnings.stream()
                .limit(MAX_CONFIGURATION_WARNINGS)
                .forEach(warning -> found.add(Diagnosis.warning(CONFIGURATION, warning, "")));
        if (warnings.size() > MAX_CONFIGURATION_WARNINGS)
            found.add(Diagnosis.warning(
                    CONFIGURATION, "There are more.", "`sluice config check " + file + "` lists them."));
        if (daemon.filter(facts -> !facts.state().configDigest().equals(loaded.digest()))
                .isPresent())
            found.add(Diagnosis.warning(
                    CONFIGURATION, "It has changed since the daemon read it.", "Run `scontrol reconfigure`."));
        return Optional.of(loaded);
    }

    private long count(Diagnosis.Level level) {
        return found.stream().filter(each -> each.level() == level).count();
    }

    private static String row(String level, String topic, String text) {
        return String.format(Locale.ROOT, "%-8s %-14s %s", level, topic, text.replaceAll("\\p{Cntrl}", " "));
    }

    private static String counted(long count, String thing) {
        return count + " " + thing + (count == 1 ? "" : "s");
    }
}
