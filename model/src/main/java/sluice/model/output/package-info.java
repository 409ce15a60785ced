/** The names of jobs' input and output files. */
@NullMarked
package sluice.model.output;

import org.jspecify.annotations.NullMarked;
