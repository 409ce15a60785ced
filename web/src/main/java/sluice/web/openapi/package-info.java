/** The description of the routes. */
@NullMarked
package sluice.web.openapi;

import org.jspecify.annotations.NullMarked;
