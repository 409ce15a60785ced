/** What a job waits for other jobs to do. */
@NullMarked
package sluice.model.dependency;

import org.jspecify.annotations.NullMarked;
