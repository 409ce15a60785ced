package sluice.store.postgres;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import sluice.model.text.Text;
import sluice.store.StoreException;
import sluice.store.sql.Database;
import sluice.store.sql.Schema;

/** Brings the schema {@code sluice} up to this build's format, in one transaction. One that is not ours is refused. */
final class Tables {
    /** "SLCE", so that controllers which start together take turns. */
    private static final int LOCK = 0x534C4345;

    private static final String COUNT = "SELECT count(*) FROM pg_tables WHERE schemaname = 'sluice'";

    private Tables() {}

    static void bringUpToDate(Database database) {
        database.script("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10s'; SELECT pg_advisory_xact_lock("
                + LOCK + ")");
        if (database.number(COUNT) == 0) create(database);
        if (database.number(COUNT + " AND tablename IN ('format', 'lease')") != 2) {
            throw new StoreException(
                    database.name() + " has a schema sluice that Sluice did not make. Choose another database.", null);
        }
        long version = database.number("SELECT version FROM format");
        Schema.refuseNewer(database, version);
        if (version > 0 && version < Schema.VERSION) Leadership.requireNoController(database);
        while (version < Schema.VERSION) {
            database.script(translate(Schema.step(++version)));
            database.update("UPDATE format SET version = ?", version);
        }
        database.update("COMMIT");
    }

    private static void create(Database database) {
        // Even IF NOT EXISTS needs the right to create one, which the owner of a schema that was made for us may lack.
        if (database.number("SELECT count(*) FROM pg_namespace WHERE nspname = 'sluice'") == 0)
            database.script("CREATE SCHEMA sluice");
        try (InputStream sql = Objects.requireNonNull(Tables.class.getResourceAsStream("leadership.sql"))) {
            database.script(Text.decode(sql.readAllBytes()));
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    private static String translate(String sqlite) {
        return sqlite.replaceAll("\\bINTEGER\\b", "BIGINT")
                .replaceAll("\\bBLOB\\b", "BYTEA")
                .replaceAll("\\bTEXT\\b", "TEXT COLLATE \"C\"")
                .replace(" WITHOUT ROWID", "");
    }
}
