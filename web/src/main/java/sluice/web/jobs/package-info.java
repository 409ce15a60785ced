/** Submitting, listing and controlling jobs. */
@NullMarked
package sluice.web.jobs;

import org.jspecify.annotations.NullMarked;
