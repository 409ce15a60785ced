package sluice.node.confine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.model.text.Text;
import sluice.node.hardware.SystemFiles;

/**
 * For each {@link Control}, the cgroup of a process beneath which it can make others, or why there is none. Finding out changes
 * nothing, and needs none of that process's rights.
 */
public record Hierarchies(Map<Control, Home> homes, Map<Control, String> obstacles) {
    private static final int SYS_ADMIN_BIT = 21;

    /** {@code unified} is cgroup v2. */
    public record Home(Path folder, boolean unified) {}

    private record Mounted(Path folder, boolean writable) {}

    /** {@code process} is a process id, or "self". */
    public static Hierarchies of(SystemFiles files, String process) {
        var survey = new Survey(files, "/proc/" + process);
        Map<Control, Home> homes = new EnumMap<>(Control.class);
        Map<Control, String> obstacles = new EnumMap<>(Control.class);
        Mounted unified = survey.mounted("");
        for (Control control : Control.values()) {
            Mounted legacy = survey.mounted(control.word());
            // The v2 freezer leaves processes killable, and comes with a way to kill them all.
            boolean useUnified =
                    legacy == null || (control == Control.FREEZER && survey.obstacle(control, unified, true) == null);
            Mounted mounted = useUnified ? unified : legacy;
            String obstacle = survey.obstacle(control, mounted, useUnified);
            if (obstacle != null) obstacles.put(control, obstacle);
            else if (mounted != null) homes.put(control, new Home(mounted.folder(), useUnified));
        }
        return new Hierarchies(homes, obstacles);
    }

    private record Survey(SystemFiles files, String proc) {
        /** The process's cgroup in the v1 hierarchy with this controller, or with none named in the unified one. */
        @Nullable
        Mounted mounted(String controller) {
            Optional<String> cgroup = files.lines(proc + "/cgroup").stream()
                    .map(line -> line.split(":", 3))
                    .filter(parts -> parts.length == 3 && names(parts[1], controller))
                    .map(parts -> parts[2])
                    .findFirst();
            if (cgroup.isEmpty()) return null;
            // A later mount may hide an earlier one.
            for (String line : files.lines(proc + "/mountinfo").reversed()) {
                List<String> words = Text.split(line, ' ');
                int dash = words.indexOf("-");
                if (dash < 6 || words.size() < dash + 4) continue;
                boolean wanted = controller.isEmpty()
                        ? words.get(dash + 1).equals("cgroup2")
                        : words.get(dash + 1).equals("cgroup") && names(words.get(dash + 3), controller);
                Path shown = Path.of(words.get(3));
                Path own = Path.of(cgroup.get());
                if (!wanted || !own.startsWith(shown) || cgroup.get().contains("/..")) continue;
                Path folder = files.resolve(words.get(4)).resolve(shown.relativize(own));
                if (!Files.isDirectory(folder)) continue;
                return new Mounted(
                        controller.isEmpty() ? Delegation.around(folder) : folder, names(words.get(5), "rw"));
            }
            return null;
        }

        @Nullable
        String obstacle(Control control, @Nullable Mounted mounted, boolean unified) {
            if (mounted == null) return "no cgroup hierarchy with it is mounted";
            Path folder = mounted.folder();
            if (!mounted.writable()) return "the cgroup " + folder + " is mounted read-only";
            if (!isOurs(folder)) return "the cgroup " + folder + " belongs to another user";
            if (control == Control.DEVICES && !isAdministrator()) return "only root can close devices to a cgroup";
            return unified && control.needsEnabling() ? new Delegation(files, folder).obstacle(control) : null;
        }

        private boolean isOurs(Path folder) {
            long uid = files.number(proc + "/status", "Uid:");
            try {
                int owner = (Integer) Files.getAttribute(folder, "unix:uid");
                return Integer.toUnsignedLong(owner) == uid || (uid == 0 && isAdministrator());
            } catch (IOException gone) {
                return false;
            }
        }

        /** The root of a container or of a user namespace is not. */
        private boolean isAdministrator() {
            long capabilities = Long.parseUnsignedLong(
                    files.field(proc + "/status", "CapEff:").orElse("0"), 16);
            return ((capabilities >> SYS_ADMIN_BIT) & 1) == 1
                    && files.firstLine(proc + "/uid_map").orElse(" 4294967295").endsWith(" 4294967295");
        }

        private static boolean names(String list, String word) {
            return word.isEmpty() ? list.isEmpty() : Text.split(list, ',').contains(word);
        }
    }
}
