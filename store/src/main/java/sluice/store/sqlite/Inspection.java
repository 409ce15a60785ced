package sluice.store.sqlite;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import sluice.store.StoreException;
import sluice.store.sql.Database;

/**
 * Looks at a file before anything may write to it. Even to close a connection that can write would change the file, by
 * moving the write-ahead log into it.
 */
final class Inspection {
    /** Every page of a file up to this size is checked. In a larger one, start-up would grow with history. */
    private static final long MAX_CHECKED_BYTES = 64 << 20;

    private Inspection() {}

    /** Throws {@link StoreException} if the file is damaged, foreign or too new. */
    static void run(SqliteEngine engine) {
        long bytes = engine.file().toFile().length();
        if (bytes == 0) throw engine.damaged("it is empty", null);
        List<File> companions =
                List.of(engine.log().toFile(), Path.of(engine.file() + "-shm").toFile());
        List<File> ours = companions.stream().filter(file -> !file.exists()).toList();
        try (Database database = engine.connectToRead()) {
            Migrations.check(database);
            if (bytes > MAX_CHECKED_BYTES) return;
            String verdict = database.query("PRAGMA quick_check(1)", row -> row.getString(1))
                    .getFirst();
            if (!verdict.equals("ok"))
                throw engine.damaged(verdict.lines().toList().getLast(), null);
        } catch (StoreException refusal) {
            ours.forEach(File::delete);
            throw refusal;
        }
    }
}
