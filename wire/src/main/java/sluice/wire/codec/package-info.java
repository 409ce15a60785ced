/** Values as bytes. The declared type says what comes next, so a peer never names a class. */
@NullMarked
package sluice.wire.codec;

import org.jspecify.annotations.NullMarked;
