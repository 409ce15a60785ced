/** Serves the process management interfaces to a step's tasks on this node. */
@NullMarked
package sluice.node.mpi;

import org.jspecify.annotations.NullMarked;
