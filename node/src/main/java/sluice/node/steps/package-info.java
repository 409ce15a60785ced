/** What the agent decides about its steps. Nothing here has a thread or does I/O, so the simulator runs it as it is. */
@NullMarked
package sluice.node.steps;

import org.jspecify.annotations.NullMarked;
