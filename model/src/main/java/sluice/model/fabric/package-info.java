/** What the cluster knows of its InfiniBand fabric. */
@NullMarked
package sluice.model.fabric;

import org.jspecify.annotations.NullMarked;
