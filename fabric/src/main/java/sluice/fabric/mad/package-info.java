/** Management datagrams (MADs): their header, and the channel that sends requests until they are answered. */
@NullMarked
package sluice.fabric.mad;

import org.jspecify.annotations.NullMarked;
