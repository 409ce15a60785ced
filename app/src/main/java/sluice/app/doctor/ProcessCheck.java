package sluice.app.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sluice.app.machine.SystemUsers;
import sluice.model.text.Digits;
import sluice.model.user.User;
import sluice.node.hardware.FabricPorts;
import sluice.node.hardware.SystemFiles;

/** What the daemon's process may use, which also caps its jobs, and whether it outlives a logout. */
record ProcessCheck(SystemFiles files, String process) {
    private static final String LIMITS = "limits";
    private static final String LOGOUT = "logout";

    /** Below this many files or processes, a wide step or a busy node runs into the limit. */
    private static final long ENOUGH = 4096;

    private static final Pattern USER_MANAGER = Pattern.compile("/user@(\\d+)\\.service/");
    private static final Pattern SESSION = Pattern.compile("/session-[^/]+\\.scope");

    List<Diagnosis> all() {
        List<Diagnosis> found = new ArrayList<>();
        long openFiles = hardLimit("Max open files");
        long processes = Math.min(hardLimit("Max processes"), tasksOfCgroup());
        if (openFiles < ENOUGH) {
            found.add(Diagnosis.warning(
                    LIMITS,
                    "The daemon and each job can open at most " + openFiles + " files.",
                    "Raise nofile in /etc/security/limits.conf, or LimitNOFILE in the unit, and restart the daemon."));
        }
        if (processes < ENOUGH) {
            found.add(Diagnosis.warning(
                    LIMITS,
                    "The daemon and its jobs can have at most " + processes + " processes and threads.",
                    "Raise nproc in /etc/security/limits.conf, or TasksMax in the unit, and restart the daemon."));
        }
        if (hardLimit("Max locked memory") != Long.MAX_VALUE
                && !FabricPorts.detect(files).received().isEmpty()) {
            found.add(Diagnosis.warning(
                    LIMITS,
                    "Jobs can lock only so much memory, and MPI over InfiniBand locks a lot.",
                    "Set memlock to unlimited, or LimitMEMLOCK=infinity in the unit, and restart the daemon."));
        }
        if (found.isEmpty())
            found.add(
                    Diagnosis.ok(LIMITS, "Open files: " + shown(openFiles) + ". Processes: " + shown(processes) + "."));
        if (files.exists("/run/systemd/system")) logout().ifPresent(found::add);
        return found;
    }

    private Optional<Diagnosis> logout() {
        String cgroups = String.join("\n", files.lines("/proc/" + process + "/cgroup"));
        Matcher manager = USER_MANAGER.matcher(cgroups);
        if (manager.find()) {
            String user =
                    new SystemUsers().user(manager.group(1)).map(User::name).orElse(manager.group(1));
            return Optional.of(
                    files.exists("/var/lib/systemd/linger/" + user)
                            ? Diagnosis.ok(LOGOUT, "Lingering is on, so the daemon and its jobs outlive a logout.")
                            : Diagnosis.warning(
                                    LOGOUT,
                                    "systemd ends the daemon and its jobs when " + user + " logs out.",
                                    "Turn lingering on: `loginctl enable-linger " + user + "`."));
        }
        if (!SESSION.matcher(cgroups).find() || !killsSessions()) return Optional.empty();
        return Optional.of(
                Diagnosis.warning(
                        LOGOUT,
                        "KillUserProcesses is on, so systemd ends the daemon and its jobs with this login session.",
                        "Run `loginctl enable-linger`, and start it with `systemd-run --user --scope -p Delegate=yes sluice up`."));
    }

    private boolean killsSessions() {
        String more = "/etc/systemd/logind.conf.d";
        return Stream.concat(
                        Stream.of("/etc/systemd/logind.conf"),
                        files.names(more).stream().map(name -> more + "/" + name))
                .flatMap(file -> files.field(file, "KillUserProcesses=").stream())
                .reduce((_, later) -> later)
                .filter(value -> value.matches("yes|true|on|1"))
                .isPresent();
    }

    private long hardLimit(String name) {
        String[] softAndHard =
                files.field("/proc/" + process + "/limits", name).orElse("").split("\\s+", -1);
        return orUnlimited(softAndHard.length < 2 ? Digits.NOT_A_NUMBER : Digits.value(softAndHard[1]));
    }

    /** The least of its cgroup and those above it. */
    private long tasksOfCgroup() {
        long least = Long.MAX_VALUE;
        for (String membership : files.lines("/proc/" + process + "/cgroup")) {
            String[] parts = membership.split(":", 3);
            if (parts.length < 3 || !parts[1].matches("|pids")) continue;
            for (String path = parts[2] + "/"; path.contains("/"); ) {
                path = path.substring(0, path.lastIndexOf('/'));
                least = Math.min(
                        least, orUnlimited(files.number("/sys/fs/cgroup/" + parts[1] + path + "/pids.max", "")));
            }
        }
        return least;
    }

    private static long orUnlimited(long number) {
        return number == Digits.NOT_A_NUMBER ? Long.MAX_VALUE : number;
    }

    private static String shown(long limit) {
        return limit == Long.MAX_VALUE ? "unlimited" : Long.toString(limit);
    }
}
