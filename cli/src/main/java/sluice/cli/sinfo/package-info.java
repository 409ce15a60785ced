/** sinfo: the partitions and their nodes. */
@NullMarked
package sluice.cli.sinfo;

import org.jspecify.annotations.NullMarked;
