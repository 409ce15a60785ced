/** Getting and keeping the allocation of a salloc or an srun. */
@NullMarked
package sluice.cli.allocation;

import org.jspecify.annotations.NullMarked;
