/** Internal: measurements of the way between two endpoints. */
@NullMarked
package sluice.messaging.measure;

import org.jspecify.annotations.NullMarked;
