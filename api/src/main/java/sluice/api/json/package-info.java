/** Slurm's JSON documents, in the shape of 24.05. Keys that mean nothing here carry Slurm's unset values. */
@NullMarked
package sluice.api.json;

import org.jspecify.annotations.NullMarked;
