/** {@code sluice why}: what a job waits for, or what ended it, in plain words. */
@NullMarked
package sluice.cli.why;

import org.jspecify.annotations.NullMarked;
