package sluice.store.postgres;

import java.util.function.Consumer;
import sluice.store.StoreException;
import sluice.store.sql.Database;
import sluice.store.sql.Whole;

/** Opens a database as a whole. */
public final class PostgresCopies {
    private PostgresCopies() {}

    /** As it is at this moment, while its controllers carry on. */
    public static Whole read(Server server) {
        server.prepare();
        return begin(server, database -> {
            database.update("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
            Leadership.refuseIfVacated(database, "");
        });
    }

    /** Makes the tables if need be. Refuses while a controller is alive, and keeps any from leading until it is closed. */
    public static Whole rewrite(Server server) {
        server.create();
        server.prepare();
        return begin(server, database -> {
            lockLease(database);
            seize(database, "", "-infinity");
        });
    }

    /** An empty store in place of a damaged one, whose schema is renamed to {@code keptAs} by the commit. */
    public static Whole replace(Server server, String keptAs) {
        return begin(server, database -> {
            Tables.lock(database);
            Tables.setAside(database, keptAs);
            Tables.bringUpToDate(database);
            database.script("SET LOCAL idle_in_transaction_session_timeout = 0");
        });
    }

    /**
     * Once it is committed, no controller leads there again, and no other home gets a copy, which would run the waiting
     * jobs once more. The same home may try again, as after a crash.
     */
    public static Whole vacate(Server server, String homeId) {
        server.prepare();
        String holder = "moved to " + homeId;
        return begin(server, database -> {
            lockLease(database);
            Leadership.refuseIfVacated(database, holder);
            seize(database, holder, "infinity");
        });
    }

    private static void lockLease(Database database) {
        Leadership.requireNoController(database); // Before any lock, which would hold up a leader.
        database.script("BEGIN; SET LOCAL lock_timeout = '10s'; LOCK TABLE lease IN EXCLUSIVE MODE");
        Leadership.requireNoController(database);
    }

    private static void seize(Database database, String holder, String until) {
        database.update("UPDATE lease SET epoch = epoch + 1, holder = ?, expires = ?::timestamptz", holder, until);
    }

    private static Whole begin(Server server, Consumer<Database> begin) {
        Database database = server.connect(Server.Purpose.UPKEEP);
        try {
            begin.accept(database);
            return new Whole(database);
        } catch (StoreException failure) {
            database.close();
            throw failure;
        }
    }
}
