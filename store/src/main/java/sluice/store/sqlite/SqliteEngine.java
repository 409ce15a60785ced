package sluice.store.sqlite;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;
import sluice.store.DamagedStore;
import sluice.store.StoreException;
import sluice.store.sql.Database;
import sluice.store.sql.Engine;
import sluice.store.sql.Schema;

/** One file. The home's lock keeps out a second writer. */
record SqliteEngine(Path file) implements Engine, Database.Driver {
    private static final int BUSY_TIMEOUT_MILLIS = 10_000;

    @Override
    public Database connect() {
        return connect(new SQLiteConfig());
    }

    /** A connection that never changes the file or its log. */
    Database connectToRead() {
        var config = new SQLiteConfig();
        config.setReadOnly(true);
        return connect(config);
    }

    /** The write-ahead log. */
    Path log() {
        return Path.of(file + "-wal");
    }

    private Database connect(SQLiteConfig config) {
        config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        config.setGetGeneratedKeys(false);
        try {
            // As a URI, a '?' in the path is not taken for the start of options.
            var connection = (SQLiteConnection) config.createConnection("jdbc:sqlite:" + file.toUri());
            // We begin and end transactions ourselves. The driver would try a BEGIN of its own after every statement.
            connection.getConnectionConfig().setAutoCommit(false);
            return new Database(connection, this);
        } catch (SQLException cause) {
            throw failure(cause);
        }
    }

    @Override
    public void beginWriting(Database database) {
        database.update("BEGIN IMMEDIATE");
    }

    @Override
    public void beginReading(Database database) {
        database.update("BEGIN");
    }

    @Override
    public void confirmWriter(Database database) {}

    /**
     * A commit whose flush failed is whole in the log, and recovery after a crash would take it. The next commit goes to
     * the same place, so an idle one spoils it, even if that cannot be flushed either. One that found no room is not whole.
     */
    @Override
    public void annulCommit(Database database, StoreException failure) {
        if (failure.getCause() instanceof SQLException cause
                && cause.getErrorCode() == SQLiteErrorCode.SQLITE_FULL.code) return;
        try {
            database.rollBack();
            database.script("PRAGMA user_version = " + Schema.VERSION);
        } catch (StoreException again) {
            failure.addSuppressed(again);
        }
    }

    @Override
    public String name() {
        return file.toString();
    }

    @Override
    public boolean isRemote() {
        return false;
    }

    @Override
    public StoreException failure(SQLException cause) {
        return switch (SQLiteErrorCode.getErrorCode(cause.getErrorCode())) {
            case SQLITE_FULL -> new StoreException(Headroom.diskIsFull(file), cause);
            case SQLITE_CORRUPT -> damaged("its pages do not fit together", cause);
            case SQLITE_NOTADB -> damaged("it is not a database", cause);
            default -> new StoreException("Cannot use " + file + ": " + cause.getMessage() + ".", cause);
        };
    }

    @Override
    public Optional<String> shortage() {
        return Headroom.shortage(file);
    }

    StoreException damaged(String how, @Nullable SQLException cause) {
        return new DamagedStore(
                file + " is damaged: " + how + ".",
                "Move its folder away, then start afresh or restore a backup.",
                cause);
    }
}
