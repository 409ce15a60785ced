/** What the kernel says of this machine's processors, GPUs and fabric ports. */
@NullMarked
package sluice.node.hardware;

import org.jspecify.annotations.NullMarked;
