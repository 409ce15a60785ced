/** What a route is made of: its description, its request and its errors. */
@NullMarked
package sluice.web.route;

import org.jspecify.annotations.NullMarked;
