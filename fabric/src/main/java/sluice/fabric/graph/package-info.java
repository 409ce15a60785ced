/** A fabric as it was seen at one moment: devices, their ports and the cables between them. Immutable. */
@NullMarked
package sluice.fabric.graph;

import org.jspecify.annotations.NullMarked;
