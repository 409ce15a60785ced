/** The transport to real adapters, and to the ibsim simulator: the system's libibumad, through the foreign function API. */
@NullMarked
package sluice.fabric.umad;

import org.jspecify.annotations.NullMarked;
