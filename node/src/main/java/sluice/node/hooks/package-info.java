/** The site's programs that a node runs for itself: Prolog, Epilog, the health check and UnkillableStepProgram. */
@NullMarked
package sluice.node.hooks;

import org.jspecify.annotations.NullMarked;
