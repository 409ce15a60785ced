/** The subnet administrator: it answers hosts' questions about nodes, ports and paths, and keeps their multicast groups. No I/O. */
@NullMarked
package sluice.fabric.sa;

import org.jspecify.annotations.NullMarked;
