/** Jobs' output files. */
@NullMarked
package sluice.web.output;

import org.jspecify.annotations.NullMarked;
