/** The seeded fault simulator: the real writer and core, with a made-up disk, nodes and users. */
@NullMarked
package sluice.sim.faults;

import org.jspecify.annotations.NullMarked;
