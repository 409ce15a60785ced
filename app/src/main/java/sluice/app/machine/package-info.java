/** What this machine has: its hardware, its name and its users. */
@NullMarked
package sluice.app.machine;

import org.jspecify.annotations.NullMarked;
