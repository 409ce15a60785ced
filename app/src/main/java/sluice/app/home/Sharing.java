package sluice.app.home;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/**
 * What makes a home serve every user. They may pass through it, run its builds and connect to its socket. All else stays
 * private, since the daemon's umask is 077. native/client/home.c reads the mark and the link that are made here.
 */
public final class Sharing {
    private static final Path MACHINE_HOME = Path.of("/var/lib/sluice");
    private static final Path RUN_FOLDER = Path.of("/run/sluice");
    private static final Path SHARED_SOCKET = RUN_FOLDER.resolve("sluice.sock");

    private static final int OTHERS_PASS = 01;
    private static final int OTHERS_WRITE = 022;
    private static final int STICKY = 01000;

    private Sharing() {}

    public static void requireRoot() throws IOException {
        if (Home.ourUid() == 0) return;
        throw new Refused(
                Code.ACCESS_DENIED,
                "A shared cluster runs each job as its submitter, which only root can do.",
                "Run this command as root.");
    }

    /** A controller's home stays shared, since it may have other users' jobs from then on. */
    public static void mark(Home home) throws IOException {
        if (!home.isShared()) Home.replaceLine(home.sharedMark(), "This cluster serves every user.");
    }

    /** For a machine that has left its cluster, whose users may then have their own again. */
    public static void end(Home home) throws IOException {
        setMode(home.folder(), "rwx------");
        Files.deleteIfExists(home.sharedMark());
    }

    /** Lets users reach the home. Their jobs need that too. */
    public static void open(Home home, Build build, Consumer<String> warn) throws IOException {
        setMode(home.builds(), "rwxr-xr-x");
        publish(build.folder());
        setMode(home.folder(), "rwx--x--x");
        checkFoldersAbove(home.folder().toRealPath(), warn);
        try {
            advertise(home);
        } catch (IOException e) {
            warn.accept("Cannot make " + SHARED_SOCKET + " (" + e + "), so users may have to set SLUICE_HOME.");
        }
    }

    private static void publish(Path path) throws IOException {
        if (Files.isSymbolicLink(path)) return;
        boolean runs = Files.isDirectory(path) || Files.isExecutable(path);
        setMode(path, runs ? "rwxr-xr-x" : "rw-r--r--");
        for (Path entry : Folders.list(path)) publish(entry);
    }

    private static void checkFoldersAbove(Path home, Consumer<String> warn) throws IOException {
        for (Path folder = home.getParent(); folder != null; folder = folder.getParent()) {
            int mode = (Integer) Files.getAttribute(folder, "unix:mode");
            boolean roots = Files.getAttribute(folder, "unix:uid").equals(0);
            if ((mode & OTHERS_PASS) == 0) {
                warn.accept("Users cannot reach the cluster, since they may not enter " + folder + ". Run `chmod o+x`"
                        + " on it, or choose another SLUICE_HOME.");
            } else if (!roots || ((mode & OTHERS_WRITE) != 0 && (mode & STICKY) == 0)) {
                warn.accept("Whoever may write to " + folder + " can replace the cluster's home, and so become root."
                        + " Choose a SLUICE_HOME below folders that are root's alone.");
            }
        }
    }

    /** A home elsewhere is the machine's only if the administrator has made the folder, and no other has taken it. */
    private static void advertise(Home home) throws IOException {
        if (home.folder().equals(MACHINE_HOME)) {
            if (!Files.exists(RUN_FOLDER)) setMode(Files.createDirectories(RUN_FOLDER), "rwxr-xr-x");
        } else if (!Files.isDirectory(RUN_FOLDER) || isTaken()) {
            return;
        }
        Path draft = RUN_FOLDER.resolve("sluice.sock.new");
        Files.deleteIfExists(draft);
        Files.createSymbolicLink(draft, home.folder().resolve(home.socket()));
        Files.move(draft, SHARED_SOCKET, StandardCopyOption.ATOMIC_MOVE);
    }

    private static boolean isTaken() throws IOException {
        if (!Files.isSymbolicLink(SHARED_SOCKET)) return false;
        Path other = Files.readSymbolicLink(SHARED_SOCKET).getParent();
        return other != null && new Home(other).isShared();
    }

    private static void setMode(Path path, String mode) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
    }
}
