/** salloc: holds an allocation while a command runs on the caller's own machine. */
@NullMarked
package sluice.cli.salloc;

import org.jspecify.annotations.NullMarked;
