/** The caller's side of a command, as command code sees it. */
@NullMarked
package sluice.cli.terminal;

import org.jspecify.annotations.NullMarked;
