/** The node agent: carries out the controller's orders, and reports how steps end. */
@NullMarked
package sluice.node;

import org.jspecify.annotations.NullMarked;
