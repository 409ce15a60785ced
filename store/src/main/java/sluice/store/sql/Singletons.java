package sluice.store.sql;

import java.util.Optional;
import sluice.store.codec.Codec;

/** The values of which a store has one. */
public final class Singletons {
    static final String PARTITIONS = "partitions";

    /** No job gets this id or a lower one, even if no row has it. */
    private static final String USED_JOB_ID = "used job id";

    static final String SAVE =
            "INSERT INTO singleton VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET record = excluded.record";

    private Singletons() {}

    public static <T> Optional<T> read(Database database, String name, Class<T> type) {
        return database.records("SELECT record FROM singleton WHERE name = ?", type, name).stream()
                .findFirst();
    }

    public static void save(Database database, String name, Object value) {
        database.update(SAVE, name, Codec.encode(value));
    }

    public static int lastJobId(Database database) {
        return Math.max(
                (int) database.number("SELECT coalesce(max(id), 0) FROM job"),
                read(database, USED_JOB_ID, Integer.class).orElse(0));
    }

    public static void useJobIdsUpTo(Database database, int id) {
        save(database, USED_JOB_ID, Math.max(id, lastJobId(database)));
    }
}
