/** Who asks, and what their processes inherit. */
@NullMarked
package sluice.model.user;

import org.jspecify.annotations.NullMarked;
