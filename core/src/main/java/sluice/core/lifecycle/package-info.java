/** A job's way from its start to its end, and its steps'. */
@NullMarked
package sluice.core.lifecycle;

import org.jspecify.annotations.NullMarked;
