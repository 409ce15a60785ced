/** Finds the names of hosts and switches, in their descriptions and in an administrator's map. */
@NullMarked
package sluice.fabric.names;

import org.jspecify.annotations.NullMarked;
