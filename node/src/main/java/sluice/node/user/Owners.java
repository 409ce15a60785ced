package sluice.node.user;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.api.Users;
import sluice.model.user.User;

/** Finds a job's owner in this machine's own user database, and starts programs as that owner. Safe across threads. */
public final class Owners {
    public static final int OWN_UID = ownUid();

    /** An array's tasks do not each ask LDAP, yet a change of groups is soon seen. */
    private static final Duration FRESH_FOR = Duration.ofSeconds(2);

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private record Entry(User user, Set<Integer> groups) {}

    private final Path supervisor;
    private final Recent<Integer, Optional<Entry>> entries;

    public Owners(Users users, Path supervisor) {
        this.supervisor = supervisor;
        entries = new Recent<>(FRESH_FOR, PATIENCE, uid -> {
            String number = Integer.toUnsignedString(uid);
            return users.user(number)
                    .filter(user -> !user.name().equals(number))
                    .map(user -> new Entry(user, users.groups(user)));
        });
    }

    /** Of the submitter only the uid is believed, and the gid if this machine has the user in that group. */
    public Owner of(User submitter, String node) throws IOException {
        if (submitter.uid() == OWN_UID) return new Owner(false, OWN_UID, submitter.gid(), List.of());
        String uid = Integer.toUnsignedString(submitter.uid());
        String who = submitter.name() + " (uid " + uid + ")";
        if (OWN_UID != 0) {
            throw new IOException("Sluice runs as uid " + OWN_UID + " on " + node + ", and cannot run a job of " + who
                    + ". Run it there as that user, or as root.");
        }
        String remedy = " Give each user the same uid and name on every node.";
        Entry entry = entries.get(submitter.uid(), "The user database of " + node)
                .orElseThrow(() -> new IOException("User " + who + " is unknown on " + node + "." + remedy));
        if (!entry.user().name().equals(submitter.name())) {
            throw new IOException("Uid " + uid + " is " + entry.user().name() + " on " + node + ", but "
                    + submitter.name() + " where the job was submitted." + remedy);
        }
        int gid = entry.groups().contains(submitter.gid())
                ? submitter.gid()
                : entry.user().gid();
        return new Owner(
                true, submitter.uid(), gid, entry.groups().stream().sorted().toList());
    }

    /** The program is given by its whole path. Another user's gets nothing of the daemon's environment. */
    public ProcessBuilder process(Owner owner, List<String> command) {
        if (!owner.other()) return new ProcessBuilder(command);
        List<String> words = new ArrayList<>(List.of(
                supervisor.toString(),
                "--as",
                Integer.toUnsignedString(owner.uid()),
                Integer.toUnsignedString(owner.gid()),
                owner.groups().stream().map(Integer::toUnsignedString).collect(Collectors.joining(","))));
        words.addAll(command);
        var builder = new ProcessBuilder(words);
        builder.environment().clear();
        return builder;
    }

    private static int ownUid() {
        try {
            return (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
        } catch (IOException noProc) {
            throw new UncheckedIOException(noProc);
        }
    }
}
