/** Where {@link java.lang.System.Logger} writes. */
@NullMarked
package sluice.app.log;

import org.jspecify.annotations.NullMarked;
