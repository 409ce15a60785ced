/** TLS connections that carry many pipes, each with flow control of its own. Knows nothing of jobs. */
@NullMarked
package sluice.wire.link;

import org.jspecify.annotations.NullMarked;
