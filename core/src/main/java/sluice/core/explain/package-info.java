/** Works out, on a reader's thread, why a job waits and what would start now. */
@NullMarked
package sluice.core.explain;

import org.jspecify.annotations.NullMarked;
