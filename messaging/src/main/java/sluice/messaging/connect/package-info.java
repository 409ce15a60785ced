/** Internal: how two endpoints prove to each other that they hold the secret, and come to share exactly one pipe. */
@NullMarked
package sluice.messaging.connect;

import org.jspecify.annotations.NullMarked;
