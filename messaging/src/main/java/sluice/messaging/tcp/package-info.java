/** Internal: the tcp provider. Two peers share one connection. */
@NullMarked
package sluice.messaging.tcp;

import org.jspecify.annotations.NullMarked;
