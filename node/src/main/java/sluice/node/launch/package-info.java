/** Turns a launch order into a supervisor's spec: all that Slurm promises a task. */
@NullMarked
package sluice.node.launch;

import org.jspecify.annotations.NullMarked;
