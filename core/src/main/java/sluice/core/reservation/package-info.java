/** Makes and ends reservations, and says what they close to a job. */
@NullMarked
package sluice.core.reservation;

import org.jspecify.annotations.NullMarked;
