/** Linux's signals, by name and number. */
@NullMarked
package sluice.model.signal;

import org.jspecify.annotations.NullMarked;
