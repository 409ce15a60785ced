/** Nodes, the orders that they get and the reports that they make. */
@NullMarked
package sluice.model.node;

import org.jspecify.annotations.NullMarked;
