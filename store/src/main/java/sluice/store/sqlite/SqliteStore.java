package sluice.store.sqlite;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import sluice.store.History;
import sluice.store.Journal;
import sluice.store.Store;
import sluice.store.StoreException;
import sluice.store.codec.Codec;
import sluice.store.sql.Database;
import sluice.store.sql.Engine;
import sluice.store.sql.SqlHistory;
import sluice.store.sql.SqlJournal;

/** The store in one file, which only its owner can read: it holds users' scripts and environments. */
public final class SqliteStore implements Store {
    private final Database writer;
    private final SqlJournal journal;
    private final SqlHistory history;

    private SqliteStore(Engine engine, Database writer) {
        this.writer = writer;
        journal = new SqlJournal(engine, writer);
        history = new SqlHistory(engine);
    }

    /** Creates or migrates the file. Throws {@link StoreException} if it is damaged, foreign or too new. */
    public static SqliteStore open(Path file) {
        Thread.ofPlatform().daemon().name("codec-preparation").start(Codec::prepare);
        createPrivately(file);
        var engine = new SqliteEngine(file);
        Database database = engine.connect();
        try {
            Migrations.check(database);
            database.query("PRAGMA journal_mode = WAL", row -> row.getString(1));
            database.script("PRAGMA synchronous = FULL");
            Migrations.run(database);
            return new SqliteStore(engine, database);
        } catch (StoreException unusable) {
            database.close();
            throw unusable;
        }
    }

    @Override
    public Journal journal() {
        return journal;
    }

    @Override
    public History history() {
        return history;
    }

    @Override
    public void close() {
        history.close();
        writer.close();
    }

    private static void createPrivately(Path file) {
        try {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } catch (FileAlreadyExistsException _) {
            // It is opened as it is.
        } catch (IOException cause) {
            throw new StoreException("Cannot create " + file + ": " + cause + ".", cause);
        }
    }
}
