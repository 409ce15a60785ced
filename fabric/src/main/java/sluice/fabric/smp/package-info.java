/** Subnet management packets (SMPs): directed routes, and the attributes that nodes are asked for and told. */
@NullMarked
package sluice.fabric.smp;

import org.jspecify.annotations.NullMarked;
