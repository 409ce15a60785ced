/** The feed as server-sent events, and the look at jobs' states from which a reader of it begins. */
@NullMarked
package sluice.web.events;

import org.jspecify.annotations.NullMarked;
