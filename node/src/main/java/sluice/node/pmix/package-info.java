/** Offers PMIx to a step's tasks, and runs a host process for those that take it up. */
@NullMarked
package sluice.node.pmix;

import org.jspecify.annotations.NullMarked;
