/** Step I/O, PMI and samples from agent to agent, through channels that outlast their connections. */
@NullMarked
package sluice.wire.steps;

import org.jspecify.annotations.NullMarked;
