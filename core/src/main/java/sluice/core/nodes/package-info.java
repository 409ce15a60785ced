/** Which nodes the cluster has, whether they are alive, and what becomes of their work when they are not. */
@NullMarked
package sluice.core.nodes;

import org.jspecify.annotations.NullMarked;
