/** The folder that holds all of a cluster's state, and the builds installed in it. */
@NullMarked
package sluice.app.home;

import org.jspecify.annotations.NullMarked;
