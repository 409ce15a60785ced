/** Runs a log of jobs through the real core, on a simulated clock. */
@NullMarked
package sluice.sim.replay;

import org.jspecify.annotations.NullMarked;
