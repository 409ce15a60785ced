package sluice.store.sqlite;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import sluice.store.History;
import sluice.store.Journal;
import sluice.store.StoreException;
import sluice.store.codec.Codec;

/** The store in one file, which only its owner can read: it holds users' scripts and environments. */
public final class SqliteStore implements AutoCloseable {
    private final Database writer;
    private final SqliteJournal journal;
    private final SqliteHistory history;

    private SqliteStore(Database writer) {
        this.writer = writer;
        journal = new SqliteJournal(writer);
        history = new SqliteHistory(writer.file());
    }

    /** Creates or migrates the file. Throws {@link StoreException} if it is damaged, foreign or too new. */
    public static SqliteStore open(Path file) {
        Thread.ofPlatform().daemon().name("codec-preparation").start(Codec::prepare);
        createPrivately(file);
        var database = new Database(file);
        try {
            Migrations.check(database);
            database.query("PRAGMA journal_mode = WAL", row -> row.getString(1));
            database.script("PRAGMA synchronous = FULL");
            Migrations.run(database);
            return new SqliteStore(database);
        } catch (StoreException unusable) {
            database.close();
            throw unusable;
        }
    }

    public Journal journal() {
        return journal;
    }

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
