/** Runs the programs that a site names in slurm.conf, for the controller and for the nodes. */
@NullMarked
package sluice.api.hook;

import org.jspecify.annotations.NullMarked;
