/** A batch job that a program asks for, to be read by sbatch's rules. */
@NullMarked
package sluice.api.batch;

import org.jspecify.annotations.NullMarked;
