/** A member's dealings with the controller. */
@NullMarked
package sluice.wire.uplink;

import org.jspecify.annotations.NullMarked;
