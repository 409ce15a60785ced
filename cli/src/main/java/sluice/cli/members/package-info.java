/** Sluice's own commands for the machines that have joined. */
@NullMarked
package sluice.cli.members;

import org.jspecify.annotations.NullMarked;
