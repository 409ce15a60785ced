/** Nodes and licences that are set aside for some users, or for maintenance. */
@NullMarked
package sluice.model.reservation;

import org.jspecify.annotations.NullMarked;
