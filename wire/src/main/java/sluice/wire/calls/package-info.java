/** Carries any method of {@link sluice.api.Cluster}, by its signature alone. */
@NullMarked
package sluice.wire.calls;

import org.jspecify.annotations.NullMarked;
