/** The daemon's life, from taking its home to leaving it. */
@NullMarked
package sluice.app.daemon;

import org.jspecify.annotations.NullMarked;
