/** What a step's nodes and its coordinator say to each other, whichever interface the tasks use. Ranks are those that the tasks see. */
@NullMarked
package sluice.api.mpi;

import org.jspecify.annotations.NullMarked;
