package sluice.app.home;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Set;

/**
 * Keeps systemd-tmpfiles from deleting the old files of a home in /var/tmp. While a daemon or a job runs, the launcher's
 * lock on the home does that. For the rest of the time the files have the sticky bit, which it also respects. Links
 * cannot have one, so a build may lose some, and is then installed again.
 */
public final class Ageing {
    private static final int STICKY = 01000;
    private static final System.Logger LOG = System.getLogger(Ageing.class.getName());

    private Ageing() {}

    public static void exempt(Home home) {
        if (!home.folder().startsWith("/var/tmp")) return;
        try {
            mark(home.folder(), Set.of(home.builds(), home.scratch(), home.spool()));
        } catch (IOException failure) {
            LOG.log(Level.WARNING, "Old files in " + home.folder() + " may be cleared by the system: " + failure);
        }
    }

    private static void mark(Path path, Set<Path> expendable) throws IOException {
        if (expendable.contains(path)) return;
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (Path entry : Folders.list(path)) mark(entry, expendable);
        } else if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
            Files.setAttribute(path, "unix:mode", (Integer) Files.getAttribute(path, "unix:mode") | STICKY);
        }
    }
}
