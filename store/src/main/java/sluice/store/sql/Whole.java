package sluice.store.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.model.event.Event;
import sluice.model.event.SavedState;

/** All of a store within one transaction, for backups and moves. Closing it without a commit changes nothing. */
public final class Whole implements AutoCloseable {
    /** A row may hold a script of 4 MiB. */
    private static final int ROWS_A_FETCH = 100;

    private final Database database;
    private final SqlJournal journal;

    /** Takes over a connection whose transaction has begun. */
    public Whole(Database database) {
        this.database = database;
        journal = new SqlJournal(new AlreadyBegun(), database);
    }

    public String name() {
        return database.name();
    }

    /** Not to be asked once something has been {@linkplain #commit written}. */
    public SavedState live() {
        return journal.load();
    }

    public long jobRecords() {
        return database.number("SELECT count(*) FROM job");
    }

    public <T> Optional<T> note(String name, Class<T> type) {
        return Singletons.read(database, name, type);
    }

    public void saveNote(String name, Object value) {
        Singletons.save(database, name, value);
    }

    public void dropNote(String name) {
        database.update("DELETE FROM singleton WHERE name = ?", name);
    }

    public void useJobIdsUpTo(int id) {
        Singletons.useJobIdsUpTo(database, id);
    }

    /** For a store that has gone back in time: its feed's readers are told so, and no number is given again. */
    public void breakFeed(Instant now) {
        Bulletins.beginAnew(database, now);
    }

    /** Both have this build's format, so their columns are in the same order. */
    public void replaceWith(Whole source) {
        for (String table : Schema.tables()) {
            database.update("DELETE FROM " + table);
            source.forEachRow(table, row -> {
                @Nullable Object[] values = valuesOf(row);
                database.gather("INSERT INTO " + table + " VALUES (" + "?, ".repeat(values.length - 1) + "?)", values);
                return true;
            });
        }
    }

    /** With these last changes. */
    public void commit(List<Event> changes) {
        journal.write(changes);
        journal.commit();
    }

    @Override
    public void close() {
        database.close();
    }

    private void forEachRow(String table, Database.RowReader<Boolean> action) {
        if (!database.isRemote()) {
            database.query("SELECT * FROM " + table, action);
            return;
        }
        database.script("DECLARE all_" + table + " CURSOR FOR SELECT * FROM " + table);
        int fetched;
        do {
            fetched = database.query("FETCH " + ROWS_A_FETCH + " FROM all_" + table, action)
                    .size();
        } while (fetched == ROWS_A_FETCH);
        database.script("CLOSE all_" + table);
    }

    private static @Nullable Object[] valuesOf(ResultSet row) throws SQLException {
        var values = new @Nullable Object[row.getMetaData().getColumnCount()];
        for (int i = 0; i < values.length; i++) {
            Object value = row.getObject(i + 1);
            // SQLite's driver gives null for an empty BLOB.
            values[i] = value == null && !row.wasNull() ? new byte[0] : value;
        }
        return values;
    }

    private static final class AlreadyBegun implements Engine {
        @Override
        public Database connect() {
            throw new IllegalStateException("a journal has one connection");
        }

        @Override
        public void beginWriting(Database database) {}

        @Override
        public void beginReading(Database database) {}

        /** The journal has written nothing, but others may have. */
        @Override
        public void confirmWriter(Database database) {
            database.update("COMMIT");
        }
    }
}
