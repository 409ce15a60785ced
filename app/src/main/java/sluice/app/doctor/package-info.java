/** {@code sluice doctor}: what holds jobs on this machine, and what is amiss. It changes nothing. */
@NullMarked
package sluice.app.doctor;

import org.jspecify.annotations.NullMarked;
