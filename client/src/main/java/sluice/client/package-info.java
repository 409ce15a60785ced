/** The Java API for applications. */
@NullMarked
package sluice.client;

import org.jspecify.annotations.NullMarked;
