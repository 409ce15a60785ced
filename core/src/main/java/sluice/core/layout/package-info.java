/** Lays a step out within its job: its nodes, its ranks and its part of each node. */
@NullMarked
package sluice.core.layout;

import org.jspecify.annotations.NullMarked;
