/** What the process management interfaces have in common. */
@NullMarked
package sluice.pmi;

import org.jspecify.annotations.NullMarked;
