/** The store on PostgreSQL, and the lease that lets one of several controllers write to it. */
@NullMarked
package sluice.store.postgres;

import org.jspecify.annotations.NullMarked;
