/** The live state, its indexes, and the one place where events change it. */
@NullMarked
package sluice.core.state;

import org.jspecify.annotations.NullMarked;
