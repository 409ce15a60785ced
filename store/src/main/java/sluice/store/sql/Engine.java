package sluice.store.sql;

import java.util.Optional;
import sluice.store.StoreException;

/** What differs between SQLite and PostgreSQL, once the tables are there. */
public interface Engine {
    Database connect();

    /** Opens the one transaction that may write. */
    void beginWriting(Database database);

    /** Opens a transaction that sees a single moment. */
    void beginReading(Database database);

    /** Throws if another writer has taken over. It stands in for the commit of a batch that wrote nothing. */
    void confirmWriter(Database database);

    /** Makes sure that a commit which has failed, and which this connection does not see, never takes effect. */
    default void annulCommit(Database database, StoreException failure) {}

    /** As {@link sluice.store.Journal#shortage}. */
    default Optional<String> shortage() {
        return Optional.empty();
    }
}
