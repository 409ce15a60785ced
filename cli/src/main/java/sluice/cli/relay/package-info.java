/** Carries a step's streams between its nodes and a caller, for srun, sattach and sbcast. */
@NullMarked
package sluice.cli.relay;

import org.jspecify.annotations.NullMarked;
