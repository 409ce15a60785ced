/** Accounts, their users, qualities of service, their limits and what they have used. */
@NullMarked
package sluice.model.account;

import org.jspecify.annotations.NullMarked;
