/** Logs of jobs as text: the Standard Workload Format, and what sacct prints. */
@NullMarked
package sluice.sim.trace;

import org.jspecify.annotations.NullMarked;
