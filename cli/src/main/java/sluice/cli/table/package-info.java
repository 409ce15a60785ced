/** The listings of squeue and sinfo: columns chosen by -o letters or -O fields, and sorted by -S. */
@NullMarked
package sluice.cli.table;

import org.jspecify.annotations.NullMarked;
