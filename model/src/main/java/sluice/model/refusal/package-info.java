/** Why a request was turned down, in Slurm's words and in ours. */
@NullMarked
package sluice.model.refusal;

import org.jspecify.annotations.NullMarked;
