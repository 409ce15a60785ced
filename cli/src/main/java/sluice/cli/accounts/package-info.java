/** sacctmgr and sshare, on a cluster whose only accounts are one for each user, with no limits. */
@NullMarked
package sluice.cli.accounts;

import org.jspecify.annotations.NullMarked;
