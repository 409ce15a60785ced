/** What the responsive policy has learned from finished jobs. */
@NullMarked
package sluice.model.responsive;

import org.jspecify.annotations.NullMarked;
