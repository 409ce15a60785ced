package sluice.store.sqlite;

import java.nio.file.Path;
import java.sql.SQLException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;
import sluice.store.StoreException;
import sluice.store.sql.Database;
import sluice.store.sql.Engine;

/** One file. The home's lock keeps out a second writer. */
record SqliteEngine(Path file) implements Engine, Database.Driver {
    private static final int BUSY_TIMEOUT_MILLIS = 10_000;

    @Override
    public Database connect() {
        var config = new SQLiteConfig();
        config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        config.setGetGeneratedKeys(false);
        try {
            // As a URI, a '?' in the path is not taken for the start of options.
            return new Database(config.createConnection("jdbc:sqlite:" + file.toUri()), this);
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
        return new StoreException("Cannot use " + file + ": " + cause.getMessage() + ".", cause);
    }
}
