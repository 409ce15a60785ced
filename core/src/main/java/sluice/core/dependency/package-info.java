/** Decides dependencies as parents start and end. */
@NullMarked
package sluice.core.dependency;

import org.jspecify.annotations.NullMarked;
