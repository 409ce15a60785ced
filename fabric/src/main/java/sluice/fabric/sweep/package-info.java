/** Discovers a fabric by directed routes. It only reads, and needs no subnet manager. */
@NullMarked
package sluice.fabric.sweep;

import org.jspecify.annotations.NullMarked;
