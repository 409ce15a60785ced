package sluice.app.backup;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import sluice.app.daemon.Arguments;
import sluice.app.failover.StoreChoice;
import sluice.app.home.Home;
import sluice.app.home.Role;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.store.postgres.PostgresCopies;
import sluice.store.postgres.Server;
import sluice.store.sql.Whole;
import sluice.store.sqlite.SqliteCopies;

/** {@code sluice backup}: copies one moment of the store, with the cluster's key and configuration, while it runs. */
public final class Backup {
    static final String NOTE = "backup";

    private static final String SYNOPSIS = "sluice backup FILE";

    /** Says where and when it was taken. */
    record Origin(String home, Instant taken) {}

    private Backup() {}

    public static int run(Home home, List<String> words) throws IOException {
        Path file = Home.callersFile(new Arguments(SYNOPSIS, words).operands(1).getFirst());
        home.requireOurs("back it up");
        Optional<Server> server = StoreChoice.of(home).server();
        if (Role.of(home) instanceof Role.Joined || (server.isEmpty() && !Files.exists(home.database()))) {
            throw new Refused(
                    Code.BAD_VALUE,
                    home.folder() + " has no controller's store.",
                    "Run this on the controller's machine, with its SLUICE_HOME.");
        }
        boolean blank =
                !Files.exists(file, LinkOption.NOFOLLOW_LINKS) || (Files.isRegularFile(file) && Files.size(file) == 0);
        if (!blank && !SqliteCopies.isBackup(file))
            throw new Refused(Code.BAD_VALUE, file + " exists, and is not a backup.", "Choose another name.");
        try (Whole source = server.map(PostgresCopies::read).orElseGet(() -> SqliteCopies.read(home.database()))) {
            Census census = Census.of(source);
            write(home, source, file);
            System.out.println("Backed up to " + file + " (" + census + ").");
            System.out.println(
                    "Keep it private: it has users' scripts and environments, and the cluster's key if it has one.");
        }
        return 0;
    }

    /** The file is its owner's alone from the start, and appears whole or not at all. */
    static void write(Home home, Whole source, Path file) throws IOException {
        Path folder = Objects.requireNonNull(file.getParent());
        Path draft;
        try {
            draft = Files.createTempFile(folder, ".sluice-backup-", "");
        } catch (IOException _) {
            throw new Refused(
                    Code.BAD_VALUE,
                    Files.isDirectory(folder)
                            ? "Cannot write in " + folder + "."
                            : "There is no folder " + folder + ".",
                    "Choose one that you may write, on a disk with room.");
        }
        try {
            try (Whole copy = SqliteCopies.writeBackup(draft)) {
                copy.replaceWith(source);
                Belongings.pack(home, copy);
                copy.saveNote(NOTE, new Origin(home.id(), Instant.now().truncatedTo(ChronoUnit.SECONDS)));
                copy.commit(List.of());
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            try (var entries = FileChannel.open(folder)) {
                entries.force(true);
            }
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
