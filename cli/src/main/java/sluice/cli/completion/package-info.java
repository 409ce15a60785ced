/** Bash completion, made from the commands' option tables. */
@NullMarked
package sluice.cli.completion;

import org.jspecify.annotations.NullMarked;
