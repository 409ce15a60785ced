/** Coordinates the MPI ranks of a step across its nodes. */
@NullMarked
package sluice.cli.mpi;

import org.jspecify.annotations.NullMarked;
