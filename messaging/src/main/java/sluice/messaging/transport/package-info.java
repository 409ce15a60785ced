/** Internal: the seam between an endpoint and what matches and carries its messages. */
@NullMarked
package sluice.messaging.transport;

import org.jspecify.annotations.NullMarked;
