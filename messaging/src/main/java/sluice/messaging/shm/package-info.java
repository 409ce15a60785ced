/** Internal: the shm provider. Two peers share a ring each way, in a file that has no name and goes with the last of them. */
@NullMarked
package sluice.messaging.shm;

import org.jspecify.annotations.NullMarked;
