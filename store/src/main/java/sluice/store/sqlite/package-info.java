/** The default store: one SQLite file in write-ahead mode, synced at each commit. */
@NullMarked
package sluice.store.sqlite;

import org.jspecify.annotations.NullMarked;
