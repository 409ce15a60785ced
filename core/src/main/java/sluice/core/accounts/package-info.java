/** Keeps the accounts, and counts what their jobs hold and have used. */
@NullMarked
package sluice.core.accounts;

import org.jspecify.annotations.NullMarked;
