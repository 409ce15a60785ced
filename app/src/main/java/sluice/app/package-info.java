/** The entry points that the {@code sluice} script starts. */
@NullMarked
package sluice.app;

import org.jspecify.annotations.NullMarked;
