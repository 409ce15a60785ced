/** What schedules come to: figures, a table of them, and a page with plots. */
@NullMarked
package sluice.sim.report;

import org.jspecify.annotations.NullMarked;
