/** scontrol: shows and changes jobs, nodes and partitions. */
@NullMarked
package sluice.cli.scontrol;

import org.jspecify.annotations.NullMarked;
