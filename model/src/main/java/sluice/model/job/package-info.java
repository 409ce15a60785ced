/** A job: what was asked for, and where it stands. */
@NullMarked
package sluice.model.job;

import org.jspecify.annotations.NullMarked;
