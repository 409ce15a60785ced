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
        return begin(server, database -> database.update("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"));
    }

    /** Refuses while a controller is alive, and keeps any from leading until it is closed. */
    public static Whole rewrite(Server server) {
        return begin(server, database -> seize(database, "", "-infinity"));
    }

    /** The same; but once it is committed, no controller leads there again. */
    public static Whole vacate(Server server) {
        return begin(server, database -> seize(database, Leadership.MOVED, "infinity"));
    }

    private static void seize(Database database, String holder, String until) {
        Leadership.requireNoController(database); // Before any lock, which would hold up a leader.
        database.script("BEGIN; SET LOCAL lock_timeout = '10s'; LOCK TABLE lease IN EXCLUSIVE MODE");
        Leadership.requireNoController(database);
        database.update("UPDATE lease SET epoch = epoch + 1, holder = ?, expires = ?::timestamptz", holder, until);
    }

    private static Whole begin(Server server, Consumer<Database> begin) {
        server.prepare();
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
