/** The REST API, the dashboard and the metrics. */
@NullMarked
package sluice.web;

import org.jspecify.annotations.NullMarked;
