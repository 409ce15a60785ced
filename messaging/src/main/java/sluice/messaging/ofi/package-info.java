/** Internal: frames carried by the system's libfabric. */
@NullMarked
package sluice.messaging.ofi;

import org.jspecify.annotations.NullMarked;
