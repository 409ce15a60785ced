/** Tagged messaging between tasks. */
@NullMarked
package sluice.messaging;

import org.jspecify.annotations.NullMarked;
