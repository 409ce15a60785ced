/** Follows a fabric from sweep to sweep, and tells a dead link from one that merely did not answer. */
@NullMarked
package sluice.fabric.watch;

import org.jspecify.annotations.NullMarked;
