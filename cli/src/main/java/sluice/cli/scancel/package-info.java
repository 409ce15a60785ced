/** scancel: ends or signals jobs and steps. */
@NullMarked
package sluice.cli.scancel;

import org.jspecify.annotations.NullMarked;
