package sluice.store.sql;

import java.time.Instant;
import java.util.List;
import sluice.model.feed.Bulletin;
import sluice.store.codec.Codec;

/** The feed's rows, which are only appended, and deleted from the front. The newest always stays: it holds the count. */
final class Bulletins {
    private static final int CHANGES_KEPT = 250_000;
    private static final int CHANGES_BETWEEN_PRUNES = 1_000;
    private static final int MAX_ROWS_PURGED = 500;

    private Bulletins() {}

    static long last(Database database) {
        return database.number("SELECT coalesce(max(number), 0) FROM bulletin");
    }

    static void append(Database database, Bulletin bulletin) {
        database.gather(
                "INSERT INTO bulletin VALUES (?, ?, ?)",
                bulletin.last(),
                Codec.micros(bulletin.at()),
                Codec.encode(bulletin));
        if (bulletin.last() / CHANGES_BETWEEN_PRUNES != bulletin.before() / CHANGES_BETWEEN_PRUNES)
            database.gather("DELETE FROM bulletin WHERE number <= ?", bulletin.last() - CHANGES_KEPT);
    }

    static List<Bulletin> after(Database database, long number) {
        return database.records(
                "SELECT record FROM bulletin WHERE number > ? AND number <= ? ORDER BY number",
                Bulletin.class,
                number,
                number + Bulletin.MAX_CHANGES);
    }

    /** Deletes some of the oldest, so that a purged job's name does not live on here. */
    static void purge(Database database, long madeBeforeMicros) {
        database.update(
                "DELETE FROM bulletin WHERE made < ? AND number < ?"
                        + " AND number IN (SELECT number FROM bulletin ORDER BY number LIMIT ?)",
                madeBeforeMicros,
                last(database),
                MAX_ROWS_PURGED);
    }

    /** No cluster makes a change a microsecond, so the time is above any number that was given and has been lost. */
    static void beginAnew(Database database, Instant now) {
        long number = Math.max(last(database) + 1, Codec.micros(now));
        database.update("DELETE FROM bulletin");
        append(database, new Bulletin(number, now, List.of()));
    }
}
