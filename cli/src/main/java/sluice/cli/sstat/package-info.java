/** sstat: what running steps have used so far. */
@NullMarked
package sluice.cli.sstat;

import org.jspecify.annotations.NullMarked;
