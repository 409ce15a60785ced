/** Slurm's folded lists: node names such as n[1-4], and counts such as 2(x3),1. */
@NullMarked
package sluice.model.hostlist;

import org.jspecify.annotations.NullMarked;
