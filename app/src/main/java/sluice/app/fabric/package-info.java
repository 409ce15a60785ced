/** The verbs of {@code sluice fabric}. */
@NullMarked
package sluice.app.fabric;

import org.jspecify.annotations.NullMarked;
