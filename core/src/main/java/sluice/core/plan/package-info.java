/** The future of the nodes and licences: what is free when, and where a job would fit. Times are epoch milliseconds. */
@NullMarked
package sluice.core.plan;

import org.jspecify.annotations.NullMarked;
