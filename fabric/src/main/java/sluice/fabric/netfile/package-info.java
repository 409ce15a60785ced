/** Reads a fabric from the output of ibnetdiscover, or from a net file of the ibsim simulator. */
@NullMarked
package sluice.fabric.netfile;

import org.jspecify.annotations.NullMarked;
