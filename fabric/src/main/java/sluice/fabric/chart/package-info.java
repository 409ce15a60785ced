/** Turns a fabric into named links, levels and the tree of a topology.conf. */
@NullMarked
package sluice.fabric.chart;

import org.jspecify.annotations.NullMarked;
