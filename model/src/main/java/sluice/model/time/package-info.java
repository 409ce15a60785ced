/** Time limits, lengths of time and dates, as Slurm reads and prints them. */
@NullMarked
package sluice.model.time;

import org.jspecify.annotations.NullMarked;
