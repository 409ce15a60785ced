package sluice.node.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import sluice.node.user.Owners;

/** Who may do what in the spool, whatever the daemon's umask. Only a root daemon has other users to let in. */
public final class Access {
    private Access() {}

    /** A folder that is the daemon's alone. */
    public static Path closedFolder(Path folder) throws IOException {
        return set(Files.createDirectories(folder), "rwx------");
    }

    /** A folder that jobs can pass through to what is theirs, but can neither list nor change. */
    public static Path passage(Path folder) throws IOException {
        return set(Files.createDirectories(folder), Owners.OWN_UID == 0 ? "rwx--x--x" : "rwx------");
    }

    public static Path set(Path file, String mode) throws IOException {
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
    }
}
