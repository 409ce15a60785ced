/** sbcast: copies a file to each node of a job. */
@NullMarked
package sluice.cli.sbcast;

import org.jspecify.annotations.NullMarked;
