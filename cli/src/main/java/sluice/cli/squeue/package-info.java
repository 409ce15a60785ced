/** squeue: the jobs that wait or run, and their steps. */
@NullMarked
package sluice.cli.squeue;

import org.jspecify.annotations.NullMarked;
