package sluice.store.sqlite;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import sluice.store.StoreException;
import sluice.store.sql.Database;
import sluice.store.sql.Schema;
import sluice.store.sql.Whole;

/** Opens a file as a whole. A backup is a store's file with another mark, so that neither is taken for the other. */
public final class SqliteCopies {
    /** "SLCB". */
    private static final int BACKUP_ID = 0x534C4342;

    private static final int APPLICATION_ID_OFFSET = 68;

    private SqliteCopies() {}

    /** As it is at this moment, while its daemon carries on. */
    public static Whole read(Path file) {
        return begin(file, database -> {
            Migrations.check(database);
            if (database.number("PRAGMA user_version") != Schema.VERSION) {
                throw new StoreException(
                        file + " has an older format. Start this build on it once, with `sluice up`.", null);
            }
            database.update("BEGIN");
        });
    }

    /** Creates or migrates it. No daemon may be using it. */
    public static Whole rewrite(Path file) {
        SqliteStore.open(file).close();
        return begin(file, database -> database.script("PRAGMA synchronous = FULL; BEGIN IMMEDIATE"));
    }

    /** {@code file} is there, and empty. */
    public static Whole writeBackup(Path file) {
        return begin(file, database -> {
            Migrations.run(database);
            database.script("PRAGMA synchronous = FULL; PRAGMA application_id = " + BACKUP_ID + "; BEGIN IMMEDIATE");
        });
    }

    /** Checks and migrates it, so {@code copy} must not be the only one. */
    public static Whole readBackup(Path copy) {
        return begin(copy, database -> {
            String verdict = database.query("PRAGMA integrity_check(1)", row -> row.getString(1))
                    .getFirst();
            if (!verdict.equals("ok")) throw new StoreException(copy + " is damaged.", null);
            database.script("PRAGMA application_id = " + Migrations.APPLICATION_ID);
            Migrations.check(database);
            Migrations.run(database);
        });
    }

    public static boolean isBackup(Path file) throws IOException {
        if (!Files.isRegularFile(file)) return false;
        try (InputStream in = Files.newInputStream(file)) {
            byte[] header = in.readNBytes(APPLICATION_ID_OFFSET + Integer.BYTES);
            return header.length == APPLICATION_ID_OFFSET + Integer.BYTES
                    && ByteBuffer.wrap(header).getInt(APPLICATION_ID_OFFSET) == BACKUP_ID;
        }
    }

    private static Whole begin(Path file, Consumer<Database> begin) {
        Database database = new SqliteEngine(file).connect();
        try {
            begin.accept(database);
            return new Whole(database);
        } catch (StoreException failure) {
            database.close();
            throw failure;
        }
    }
}
