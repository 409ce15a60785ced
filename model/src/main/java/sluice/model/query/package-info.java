/** Which jobs a reader wants. */
@NullMarked
package sluice.model.query;

import org.jspecify.annotations.NullMarked;
