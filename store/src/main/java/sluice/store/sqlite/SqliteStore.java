package sluice.store.sqlite;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import sluice.store.History;
import sluice.store.Journal;
import sluice.store.Store;
import sluice.store.StoreException;
import sluice.store.codec.Codec;
import sluice.store.sql.Database;
import sluice.store.sql.SqlHistory;
import sluice.store.sql.SqlJournal;

/** The store in one file, which only its owner can read: it holds users' scripts and environments. */
public final class SqliteStore implements Store {
    /** Enough for the pages of a full batch, which would otherwise be written, read back and written again. */
    private static final int WRITER_CACHE_KIB = 8 << 10;

    private final Path log;
    private final Database writer;
    private final SqlJournal journal;
    private final SqlHistory history;

    private SqliteStore(SqliteEngine engine, Database writer) {
        log = engine.log();
        this.writer = writer;
        journal = new SqlJournal(engine, writer);
        history = new SqlHistory(engine);
    }

    /** Creates or migrates the file. Throws {@link StoreException} if it is damaged, foreign or too new. */
    public static SqliteStore open(Path file) {
        Thread.ofPlatform().daemon().name("codec-preparation").start(Codec::prepare);
        var engine = new SqliteEngine(file);
        if (Files.exists(file)) Inspection.run(engine);
        else create(engine);
        return new SqliteStore(engine, connectToWrite(engine));
    }

    /** Sets room aside for when the disk is full. Nothing may be writing meanwhile. */
    public void reserveRoom() {
        Headroom.reserve(log);
    }

    private static Database connectToWrite(SqliteEngine engine) {
        Database database = engine.connect();
        try {
            database.query("PRAGMA journal_mode = WAL", row -> row.getString(1));
            database.script("PRAGMA synchronous = FULL; PRAGMA cache_size = -" + WRITER_CACHE_KIB);
            Migrations.run(database);
            return database;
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

    /** It appears whole, so an empty file is always a damaged one. */
    private static void create(SqliteEngine engine) {
        if (engine.log().toFile().length() > 0) throw engine.damaged("it is gone, but its log is still there", null);
        var draft = new SqliteEngine(Path.of(engine.file() + ".new"));
        try {
            Files.deleteIfExists(draft.file());
            Files.createFile(
                    draft.file(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            connectToWrite(draft).close();
            if (Files.exists(draft.log())) throw new IOException("the disk did not take it");
            Files.move(draft.file(), engine.file(), StandardCopyOption.ATOMIC_MOVE);
            try (var folder = FileChannel.open(engine.file().toAbsolutePath().getParent())) {
                folder.force(true);
            }
        } catch (IOException cause) {
            throw new StoreException("Cannot create " + engine.file() + ": " + cause + ".", cause);
        }
    }
}
