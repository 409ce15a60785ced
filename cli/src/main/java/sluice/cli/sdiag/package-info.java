/** sdiag: what the controller has done lately. */
@NullMarked
package sluice.cli.sdiag;

import org.jspecify.annotations.NullMarked;
