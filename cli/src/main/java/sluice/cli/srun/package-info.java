/** srun: starts a step, in a job of its own if need be, and sees it through to its end. */
@NullMarked
package sluice.cli.srun;

import org.jspecify.annotations.NullMarked;
