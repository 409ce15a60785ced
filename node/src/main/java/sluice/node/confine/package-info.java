/** Holds each step to its share of the node: memory, cores and GPUs, with cgroups or without. */
@NullMarked
package sluice.node.confine;

import org.jspecify.annotations.NullMarked;
