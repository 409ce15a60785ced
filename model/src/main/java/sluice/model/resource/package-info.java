/** What jobs and steps ask of nodes, and what they get. */
@NullMarked
package sluice.model.resource;

import org.jspecify.annotations.NullMarked;
