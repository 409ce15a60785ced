/** The routes of Slurm's own REST API, in its version v0.0.41. */
@NullMarked
package sluice.web.slurmrestd;

import org.jspecify.annotations.NullMarked;
