/** What Prometheus scrapes. */
@NullMarked
package sluice.web.metrics;

import org.jspecify.annotations.NullMarked;
