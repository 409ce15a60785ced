/** Internal: the frames between two endpoints, and what shm and tcp each do to carry them. */
@NullMarked
package sluice.messaging.pipe;

import org.jspecify.annotations.NullMarked;
