/** Makes room for urgent jobs at the cost of others, and lets jobs that share CPUs take turns. */
@NullMarked
package sluice.core.preemption;

import org.jspecify.annotations.NullMarked;
