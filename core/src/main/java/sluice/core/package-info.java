/** The cluster's rules, as a state machine with no I/O, thread or clock of its own. */
@NullMarked
package sluice.core;

import org.jspecify.annotations.NullMarked;
