/** The options that sbatch, salloc and srun share, and the job that they ask for. */
@NullMarked
package sluice.cli.request;

import org.jspecify.annotations.NullMarked;
