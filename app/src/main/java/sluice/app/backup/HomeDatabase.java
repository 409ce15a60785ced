package sluice.app.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import sluice.app.home.Home;
import sluice.app.home.LockFile;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.store.sql.Whole;
import sluice.store.sqlite.SqliteCopies;

/** Replaces a home's SQLite file. The old one is renamed, never deleted, and need not be readable. */
record HomeDatabase(Home home) {
    private static final List<String> PARTS = List.of("-wal", "-shm", "");

    /** Refuses while anything here uses the store or the spool. The caller holds the control lock. */
    void requireIdle() throws IOException {
        if (LockFile.isHeld(home.daemonLock()) || LockFile.isHeld(home.asAgent().daemonLock()))
            throw new Refused(
                    Code.BAD_VALUE,
                    "Sluice is running in " + home.folder() + ".",
                    "Run `sluice down` first; running jobs carry on.");
        if (LockFile.isHeld(home.spoolLock()))
            throw new Refused(
                    Code.BAD_VALUE,
                    "Another home on this machine runs the nodes of this one.",
                    "Run `sluice down` there too.");
    }

    /** Empty if there is no file. */
    Optional<Census> census() {
        if (!Files.exists(home.database())) return Optional.empty();
        try (Whole store = SqliteCopies.rewrite(home.database())) {
            return Optional.of(Census.of(store));
        }
    }

    /** An empty store, which {@link #install} makes the home's. */
    Whole draft() throws IOException {
        Files.createDirectories(home.state());
        for (String part : PARTS) Files.deleteIfExists(Path.of(draftFile() + part));
        return SqliteCopies.rewrite(draftFile());
    }

    /** The draft has been closed. Returns where the old file is now. */
    Optional<Path> install() throws IOException {
        Optional<Path> old = setAside();
        Files.move(draftFile(), home.database(), StandardCopyOption.ATOMIC_MOVE);
        return old;
    }

    Optional<Path> setAside() throws IOException {
        if (!Files.exists(home.database())) return Optional.empty();
        Path aside = asideName(".db");
        for (String part : PARTS) {
            Path file = Path.of(home.database() + part);
            if (Files.exists(file)) Files.move(file, Path.of(aside + part));
        }
        return Optional.of(aside);
    }

    Path asideName(String ending) {
        return home.state().resolve("replaced-" + System.currentTimeMillis() + ending);
    }

    private Path draftFile() {
        return home.state().resolve("draft.db");
    }
}
