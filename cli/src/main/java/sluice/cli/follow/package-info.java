/** Sluice's own commands for following jobs: sluice wait and sluice logs. */
@NullMarked
package sluice.cli.follow;

import org.jspecify.annotations.NullMarked;
