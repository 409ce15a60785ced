package sluice.store.sqlite;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import sluice.model.text.Text;
import sluice.store.StoreException;

/**
 * Brings a file up to this build's format. Step N is the resource {@code N.sql}, and is never edited once released. All
 * missing steps run in one transaction, so a crash leaves the old version whole. A file that is not ours, or is newer,
 * is refused before anything is written.
 */
final class Migrations {
    static final int VERSION = 1;
    /** "SLCE", which marks the file as Sluice's. */
    private static final int APPLICATION_ID = 0x534C4345;

    private Migrations() {}

    static void check(Database database) {
        long version = database.number("PRAGMA user_version");
        boolean blank = version == 0 && database.number("SELECT count(*) FROM sqlite_schema") == 0;
        if (!blank && database.number("PRAGMA application_id") != APPLICATION_ID) {
            throw new StoreException(
                    database.file() + " is not Sluice's database. Move it away, or choose another SLUICE_HOME.", null);
        }
        if (version > VERSION) {
            throw new StoreException(
                    "%s has storage format %d, and this build reads up to %d. Use the newer Sluice that wrote it."
                            .formatted(database.file(), version, VERSION),
                    null);
        }
    }

    static void run(Database database) {
        long version = database.number("PRAGMA user_version");
        if (version == VERSION) return;
        database.script("BEGIN IMMEDIATE");
        while (version < VERSION) database.script(step(++version));
        database.script(
                "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT".formatted(APPLICATION_ID, VERSION));
    }

    private static String step(long version) {
        try (InputStream sql = Objects.requireNonNull(Migrations.class.getResourceAsStream(version + ".sql"))) {
            return Text.decode(sql.readAllBytes());
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
