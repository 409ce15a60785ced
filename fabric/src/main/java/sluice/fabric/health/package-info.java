/** Finds the links that are down, slow, narrow or counting errors. */
@NullMarked
package sluice.fabric.health;

import org.jspecify.annotations.NullMarked;
