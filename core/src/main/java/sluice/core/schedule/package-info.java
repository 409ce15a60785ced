/** Which waiting jobs start now, and when the others will. */
@NullMarked
package sluice.core.schedule;

import org.jspecify.annotations.NullMarked;
