/** Starts, stops and describes a daemon from outside it. */
@NullMarked
package sluice.app.control;

import org.jspecify.annotations.NullMarked;
