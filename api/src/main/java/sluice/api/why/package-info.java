/** What a job waits for, or what ended it, in plain words: for {@code sluice why} and the dashboard. */
@NullMarked
package sluice.api.why;

import org.jspecify.annotations.NullMarked;
