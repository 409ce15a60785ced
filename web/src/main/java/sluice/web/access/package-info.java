/** Who a request is from: tokens, logins, and the guards against other sites. */
@NullMarked
package sluice.web.access;

import org.jspecify.annotations.NullMarked;
