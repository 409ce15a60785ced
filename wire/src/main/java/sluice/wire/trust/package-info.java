/** Keys, the cluster's certificate authority, leases and tokens. */
@NullMarked
package sluice.wire.trust;

import org.jspecify.annotations.NullMarked;
