/** sacctmgr: it reads the account records, works out a change, and has the core make all of it or none. */
@NullMarked
package sluice.cli.accounts;

import org.jspecify.annotations.NullMarked;
