/** The indices of job arrays. */
@NullMarked
package sluice.model.array;

import org.jspecify.annotations.NullMarked;
