/** SchedulerPolicy=responsive: jobs that are likely to be brief go first, until the front job has waited long. */
@NullMarked
package sluice.core.responsive;

import org.jspecify.annotations.NullMarked;
