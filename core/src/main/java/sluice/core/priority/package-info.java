/** Ranks waiting jobs: by arrival, or by weighted factors with a fair share. */
@NullMarked
package sluice.core.priority;

import org.jspecify.annotations.NullMarked;
