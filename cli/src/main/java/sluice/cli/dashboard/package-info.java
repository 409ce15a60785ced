/** {@code sluice dashboard}. */
@NullMarked
package sluice.cli.dashboard;

import org.jspecify.annotations.NullMarked;
