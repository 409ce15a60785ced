/** sbatch: reads a script and its directives, and queues it as a job. */
@NullMarked
package sluice.cli.sbatch;

import org.jspecify.annotations.NullMarked;
