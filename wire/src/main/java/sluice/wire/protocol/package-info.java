/** The messages. Each is part of the version that the greeting names. */
@NullMarked
package sluice.wire.protocol;

import org.jspecify.annotations.NullMarked;
