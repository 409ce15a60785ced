/** The frames between an agent and a supervisor, as docs/supervisor.md gives them. */
@NullMarked
package sluice.node.protocol;

import org.jspecify.annotations.NullMarked;
