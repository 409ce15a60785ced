/** sprio: what the priorities of waiting jobs are made of. */
@NullMarked
package sluice.cli.sprio;

import org.jspecify.annotations.NullMarked;
