/** The numbered log of what happened to jobs and nodes, which programs follow instead of polling. */
@NullMarked
package sluice.model.feed;

import org.jspecify.annotations.NullMarked;
