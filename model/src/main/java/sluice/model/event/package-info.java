/** What the core decides and the store keeps. */
@NullMarked
package sluice.model.event;

import org.jspecify.annotations.NullMarked;
