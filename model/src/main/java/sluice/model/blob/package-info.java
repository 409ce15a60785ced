/** Scripts and environments, which are stored once however many jobs use them. */
@NullMarked
package sluice.model.blob;

import org.jspecify.annotations.NullMarked;
