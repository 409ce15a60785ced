package sluice.store.postgres;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import sluice.model.text.Text;
import sluice.store.DamagedStore;
import sluice.store.StoreException;
import sluice.store.sql.Database;
import sluice.store.sql.Schema;

/** Makes, checks and migrates the schema {@code sluice}. Each method works in the transaction that {@link #lock} began. */
final class Tables {
    /** "SLCE", so that controllers which start together take turns. */
    private static final int LOCK = 0x534C4345;

    private Tables() {}

    static void lock(Database database) {
        database.script("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10s'; SELECT pg_advisory_xact_lock("
                + LOCK + ")");
    }

    static void createIfAbsent(Database database) {
        if (names(database).isEmpty()) create(database);
    }

    /** Refuses a schema that is absent, damaged, foreign or too new. */
    static void bringUpToDate(Database database) {
        List<String> names = names(database);
        if (names.isEmpty()) {
            throw new StoreException(
                    database.name() + " holds no cluster. If it has lost this home's, run `sluice restore FILE`."
                            + " To start afresh, set SLUICE_HOME to a new folder.",
                    null);
        }
        if (!names.contains("format") && !names.contains("lease")) {
            throw new StoreException(
                    database.name() + " has a schema sluice that Sluice did not make. Choose another database.", null);
        }
        requireOneRow(database, "format");
        long version = database.number("SELECT version FROM format");
        Schema.refuseNewer(database, version);
        requireOneRow(database, "lease");
        if (version > 0 && version < Schema.VERSION) Leadership.requireNoController(database);
        while (version < Schema.VERSION) {
            database.script(translate(Schema.step(++version)));
            database.update("UPDATE format SET version = ?", version);
        }
        var missing = new ArrayList<>(Schema.tables());
        missing.add("controller");
        missing.removeAll(names(database));
        if (!missing.isEmpty()) throw damaged(database, "it has no table " + missing.getFirst());
    }

    /** Keeps a damaged schema under another name, and makes an empty one. */
    static void setAside(Database database, String name) {
        if (names(database).containsAll(List.of("controller", "lease"))) Leadership.requireNoController(database);
        database.script("SET LOCAL lock_timeout = '10s'; ALTER SCHEMA sluice RENAME TO " + name);
        create(database);
        // The last epoch may be lost, and a paused leader must not find its own again. Epochs count takeovers.
        database.update("UPDATE lease SET epoch = extract(epoch FROM clock_timestamp())");
    }

    private static List<String> names(Database database) {
        return database.query("SELECT tablename FROM pg_tables WHERE schemaname = 'sluice'", row -> row.getString(1));
    }

    private static void requireOneRow(Database database, String table) {
        if (database.number("SELECT count(*) FROM " + table) != 1)
            throw damaged(database, "its table " + table + " does not have one row");
    }

    private static DamagedStore damaged(Database database, String how) {
        return new DamagedStore(database.name() + " is damaged: " + how + ".", null);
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
