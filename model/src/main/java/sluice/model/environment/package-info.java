/** The variables that tell a job what it was given. */
@NullMarked
package sluice.model.environment;

import org.jspecify.annotations.NullMarked;
