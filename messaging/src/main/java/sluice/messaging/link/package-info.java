/** Internal: what shm and tcp have in common, which is matching, flow control, and the transfer of large messages. */
@NullMarked
package sluice.messaging.link;

import org.jspecify.annotations.NullMarked;
