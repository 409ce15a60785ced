/** sacct: the jobs and steps of the past and the present, with what they used. */
@NullMarked
package sluice.cli.sacct;

import org.jspecify.annotations.NullMarked;
