/** Internal: the clients by which a task learns its rank from srun or mpiexec, and meets the others. */
@NullMarked
package sluice.messaging.launcher;

import org.jspecify.annotations.NullMarked;
