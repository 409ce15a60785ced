/** Everything that crosses machines. {@link sluice.wire.Hub} is the controller's end, and {@link sluice.wire.Uplink} a node's. */
@NullMarked
package sluice.wire;

import org.jspecify.annotations.NullMarked;
