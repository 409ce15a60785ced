/** Has the JVM load and compile the everyday commands before users wait for them. */
@NullMarked
package sluice.app.warmup;

import org.jspecify.annotations.NullMarked;
