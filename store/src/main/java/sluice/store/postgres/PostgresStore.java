package sluice.store.postgres;

import java.util.Optional;
import java.util.function.UnaryOperator;
import sluice.store.History;
import sluice.store.Journal;
import sluice.store.Store;
import sluice.store.StoreException;
import sluice.store.sql.Database;
import sluice.store.sql.Engine;
import sluice.store.sql.Singletons;
import sluice.store.sql.SqlHistory;
import sluice.store.sql.SqlJournal;

/**
 * The store for one epoch of the lease. Each transaction locks the lease's row and checks the epoch, so it commits before
 * the next leader's epoch begins or not at all.
 *
 * <p>The writer's connection is never made again: its last commit may still be on its way. Once it {@link #isLost}, take
 * the lease anew, which ends that transaction one way or the other, and open another store.
 */
public final class PostgresStore implements Store {
    private final Server server;
    private final Fenced engine;
    private final Database writer;
    private final SqlJournal journal;
    private final SqlHistory history;

    /** {@code onOutage} gives what readers are to get in place of a failure that may pass. */
    public PostgresStore(Server server, long epoch, UnaryOperator<RuntimeException> onOutage) {
        this.server = server;
        engine = new Fenced(server, epoch, onOutage);
        writer = server.connect(Server.Purpose.WRITER);
        journal = new SqlJournal(engine, writer);
        history = new SqlHistory(engine);
    }

    @Override
    public Journal journal() {
        return journal;
    }

    @Override
    public History history() {
        return history;
    }

    /** Something that the controllers tell each other. Any thread may ask. */
    public <T> Optional<T> note(String name, Class<T> type) {
        try (Database database = server.connect(Server.Purpose.READER)) {
            return Singletons.read(database, name, type);
        }
    }

    /** Commits it apart from the journal, from any thread. */
    public void saveNote(String name, Object value) {
        try (Database database = server.connect(Server.Purpose.WRITER)) {
            engine.beginWriting(database);
            Singletons.save(database, name, value);
            database.update("COMMIT");
        }
    }

    /** Any thread may ask. */
    public boolean isLost() {
        return writer.isClosed();
    }

    /** Makes it lost, from any thread, so that a writer which waits for the server stops. */
    public void abandon() {
        writer.abort();
    }

    @Override
    public void close() {
        history.close();
        writer.close();
    }

    private record Fenced(Server server, long epoch, UnaryOperator<RuntimeException> onOutage) implements Engine {
        @Override
        public Database connect() {
            return server.connect(Server.Purpose.READER, onOutage);
        }

        @Override
        public void beginWriting(Database database) {
            database.update("BEGIN");
            check(database, "SELECT 1 FROM lease WHERE epoch = ? FOR KEY SHARE");
        }

        @Override
        public void beginReading(Database database) {
            database.update("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        }

        /** A batch that writes nothing may still send a launch again. */
        @Override
        public void confirmWriter(Database database) {
            check(database, "SELECT 1 FROM lease WHERE epoch = ?");
        }

        private void check(Database database, String sql) {
            if (!database.query(sql, _ -> true, epoch).isEmpty()) return;
            database.abort();
            throw new StoreException("Another controller has taken over " + server.url() + ".", null);
        }
    }
}
