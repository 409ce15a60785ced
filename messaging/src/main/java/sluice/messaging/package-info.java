/**
 * Tagged messaging between tasks, with libfabric's semantics. Start at {@link sluice.messaging.Endpoint}, or at {@link
 * sluice.messaging.Messenger} for calls that block.
 *
 * <p>This package is the whole API. Those beneath it are internal, and may change in any release.
 */
@NullMarked
package sluice.messaging;

import org.jspecify.annotations.NullMarked;
