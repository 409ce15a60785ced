package sluice.app.doctor;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The file system that has, or would have, the cluster's home. */
final class HomeCheck {
    private static final String TOPIC = "home";
    private static final String ELSEWHERE = "Set SLUICE_HOME to a folder on a local disk.";
    private static final long BYTES_PER_MIB = 1 << 20;
    private static final long FULL_BELOW_MIB = 50;
    private static final long LOW_BELOW_MIB = 500;
    private static final Pattern NETWORK =
            Pattern.compile("nfs4?|cifs|smb3?|lustre|gpfs|ceph|afs|beegfs|panfs|9p|fuse\\.(sshfs|glusterfs|ceph-fuse)");

    private HomeCheck() {}

    static List<Diagnosis> of(Path home) {
        Path existing = home;
        while (!Files.exists(existing) && existing.getParent() != null) existing = existing.getParent();
        try {
            FileStore store = Files.getFileStore(existing);
            return of(home, store.type(), store.getUsableSpace() / BYTES_PER_MIB);
        } catch (IOException unlisted) {
            return of(home, "an unlisted file system", existing.toFile().getUsableSpace() / BYTES_PER_MIB);
        }
    }

    static List<Diagnosis> of(Path home, String type, long freeMiB) {
        List<Diagnosis> found = new ArrayList<>();
        String place = home + " is on " + type;
        if (NETWORK.matcher(type).matches())
            found.add(Diagnosis.problem(TOPIC, place + ", where a database cannot be kept safely.", ELSEWHERE));
        else if (type.equals("tmpfs") || type.equals("ramfs"))
            found.add(Diagnosis.warning(TOPIC, place + ", so a reboot loses the queue and the history.", ELSEWHERE));
        else found.add(Diagnosis.ok(TOPIC, place + ", with " + freeMiB + " MiB free."));
        if (freeMiB < LOW_BELOW_MIB) {
            found.add(new Diagnosis(
                    freeMiB < FULL_BELOW_MIB ? Diagnosis.Level.PROBLEM : Diagnosis.Level.WARNING,
                    "disk",
                    "Only " + freeMiB + " MiB are free. On a full disk no job can be submitted or started.",
                    "Free some space on the file system of " + home + "."));
        }
        return found;
    }
}
