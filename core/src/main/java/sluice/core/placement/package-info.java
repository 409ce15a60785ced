/** Whether a request fits some nodes, and what it takes of each. */
@NullMarked
package sluice.core.placement;

import org.jspecify.annotations.NullMarked;
