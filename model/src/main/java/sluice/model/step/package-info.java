/** Steps: everything that runs on a node, a batch script included. */
@NullMarked
package sluice.model.step;

import org.jspecify.annotations.NullMarked;
