/** Submits jobs that depend on each other, all or none. */
@NullMarked
package sluice.web.graphs;

import org.jspecify.annotations.NullMarked;
