package sluice.store.sqlite;

import sluice.store.StoreException;
import sluice.store.sql.Database;
import sluice.store.sql.Schema;

/**
 * Brings a file up to this build's format. All missing steps run in one transaction, so a crash leaves the old version whole. A file that is not ours, or is newer,
 * is refused before anything is written.
 */
final class Migrations {
    /** "SLCE", which marks the file as Sluice's. */
    static final int APPLICATION_ID = 0x534C4345;

    private Migrations() {}

    static void check(Database database) {
        long version = database.number("PRAGMA user_version");
        boolean blank = version == 0 && database.number("SELECT count(*) FROM sqlite_schema") == 0;
        if (!blank && database.number("PRAGMA application_id") != APPLICATION_ID) {
            throw new StoreException(
                    database.name() + " is not Sluice's database. Move it away, or choose another SLUICE_HOME.", null);
        }
        Schema.refuseNewer(database, version);
    }

    static void run(Database database) {
        long version = database.number("PRAGMA user_version");
        if (version == Schema.VERSION) return;
        database.script("BEGIN IMMEDIATE");
        while (version < Schema.VERSION) database.script(Schema.step(++version));
        database.script("PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT"
                .formatted(APPLICATION_ID, Schema.VERSION));
    }
}
