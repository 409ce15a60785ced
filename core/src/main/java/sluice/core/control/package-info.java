/** What scancel and scontrol do to jobs, nodes and partitions. */
@NullMarked
package sluice.core.control;

import org.jspecify.annotations.NullMarked;
