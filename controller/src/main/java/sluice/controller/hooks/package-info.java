/** The site's programs that the controller runs. None runs on the writer's thread, and each has a time limit. */
@NullMarked
package sluice.controller.hooks;

import org.jspecify.annotations.NullMarked;
