/** What a node keeps on its disk, so that steps outlive the daemon and run at most once. */
@NullMarked
package sluice.node.spool;

import org.jspecify.annotations.NullMarked;
