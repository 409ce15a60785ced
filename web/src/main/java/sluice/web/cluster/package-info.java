/** The cluster, its nodes and its partitions. */
@NullMarked
package sluice.web.cluster;

import org.jspecify.annotations.NullMarked;
