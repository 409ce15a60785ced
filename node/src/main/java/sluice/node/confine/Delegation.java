package sluice.node.confine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.text.Text;
import sluice.node.hardware.SystemFiles;

/**
 * The daemon's own cgroup under v2. Unless it is the root, it can hand a controller to its children only while it holds no process
 * itself. So Sluice's processes, those of other clusters included, move to a leaf beside the jobs. Nobody else's are ever moved.
 */
record Delegation(SystemFiles files, Path folder) {
    /** systemd's DelegateSubgroup= can start the daemon there. */
    static final String LEAF = "sluice-daemon";

    /** A process that forks while we move them leaves a child behind. */
    private static final int MAX_MOVES = 3;

    private static final int MAX_ANCESTORS = 64;
    private static final Pattern SLUICE =
            Pattern.compile("\0sluice\\.(app\\.Main|pmi\\.pmix\\.Host)\0|^[^\0]*/sluice-supervisor\0");

    /** The cgroup that a process counts as its own. */
    static Path around(Path cgroup) {
        Path parent = cgroup.getParent();
        return parent != null && cgroup.endsWith(LEAF) && Files.exists(parent.resolve("cgroup.procs"))
                ? parent
                : cgroup;
    }

    @Nullable
    String obstacle(Control control) {
        if (!lists("cgroup.controllers", control))
            return "the " + control.word() + " controller is not delegated to the cgroup " + folder;
        if (lists("cgroup.subtree_control", control) || isRoot()) return null;
        return residents().stream()
                .filter(pid -> !isOfSluice(pid))
                .findFirst()
                .map(pid -> "the cgroup " + folder + " also holds other programs, such as process " + pid + " ("
                        + files.firstLine("/proc/" + pid + "/comm").orElse("gone") + ")")
                .orElse(null);
    }

    void enable(Control control) throws IOException {
        for (int moves = 1; !lists("cgroup.subtree_control", control); moves++) {
            if (!isRoot()) vacate();
            try {
                Files.writeString(folder.resolve("cgroup.subtree_control"), "+" + control.word());
                return;
            } catch (IOException busy) {
                if (moves == MAX_MOVES) throw busy;
            }
        }
    }

    private void vacate() throws IOException {
        Path leaf = Files.createDirectories(folder.resolve(LEAF));
        for (String pid : residents()) {
            try {
                if (isOfSluice(pid)) Files.writeString(leaf.resolve("cgroup.procs"), pid);
            } catch (IOException exited) {
                // If it has not, enabling fails.
            }
        }
    }

    private boolean isRoot() {
        return !Files.exists(folder.resolve("cgroup.type"));
    }

    private List<String> residents() {
        return SystemFiles.lines(folder.resolve("cgroup.procs"));
    }

    /** With all that it has started, such as the jobs that need no cgroup. */
    private boolean isOfSluice(String pid) {
        String process = "/proc/" + pid;
        if (!pid.equals("0") && !files.exists(process)) return true;
        for (int up = 0; up < MAX_ANCESTORS && files.exists(process); up++) {
            if (SLUICE.matcher(String.join("\n", files.lines(process + "/cmdline")))
                    .find()) return true;
            process = "/proc/" + files.number(process + "/status", "PPid:");
        }
        return false;
    }

    private boolean lists(String file, Control control) {
        return SystemFiles.lines(folder.resolve(file)).stream()
                .anyMatch(line -> Text.split(line, ' ').contains(control.word()));
    }
}
