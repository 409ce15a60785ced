/** Slurm's commands: options in, tables out. */
@NullMarked
package sluice.cli;

import org.jspecify.annotations.NullMarked;
