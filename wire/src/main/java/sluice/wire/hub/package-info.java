/** The controller's dealings with the members. */
@NullMarked
package sluice.wire.hub;

import org.jspecify.annotations.NullMarked;
