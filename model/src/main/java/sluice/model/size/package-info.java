/** Amounts of memory, and counts with binary suffixes. */
@NullMarked
package sluice.model.size;

import org.jspecify.annotations.NullMarked;
