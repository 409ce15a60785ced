/** Holds jobs to the limits of their associations and QOS, and says which one is in the way. */
@NullMarked
package sluice.core.limits;

import org.jspecify.annotations.NullMarked;
