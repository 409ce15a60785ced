/** The tables, and the statements on them, which SQLite and PostgreSQL share. Every statement here must suit both. */
@NullMarked
package sluice.store.sql;

import org.jspecify.annotations.NullMarked;
