/** Backups, restores, and moves between SQLite and PostgreSQL. */
@NullMarked
package sluice.app.backup;

import org.jspecify.annotations.NullMarked;
