/** sreport: who used how much of the cluster in a period, worked out from the jobs' records. */
@NullMarked
package sluice.cli.sreport;

import org.jspecify.annotations.NullMarked;
