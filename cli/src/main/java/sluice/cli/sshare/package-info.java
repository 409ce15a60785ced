/** sshare: the fair-share tree. */
@NullMarked
package sluice.cli.sshare;

import org.jspecify.annotations.NullMarked;
