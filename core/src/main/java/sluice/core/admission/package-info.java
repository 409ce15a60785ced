/** Whether the cluster takes a job, and with which defaults. */
@NullMarked
package sluice.core.admission;

import org.jspecify.annotations.NullMarked;
