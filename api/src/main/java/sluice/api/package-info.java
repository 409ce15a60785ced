/** What commands may ask of a cluster, and what a cluster asks of its nodes. */
@NullMarked
package sluice.api;

import org.jspecify.annotations.NullMarked;
