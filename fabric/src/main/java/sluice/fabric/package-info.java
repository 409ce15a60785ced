/** InfiniBand discovery and subnet management. */
@NullMarked
package sluice.fabric;

import org.jspecify.annotations.NullMarked;
