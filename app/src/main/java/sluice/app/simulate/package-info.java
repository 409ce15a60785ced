/** {@code sluice simulate}, which runs as its caller and never in the daemon. */
@NullMarked
package sluice.app.simulate;

import org.jspecify.annotations.NullMarked;
