/** The subnet manager: it wins the right to manage, gives out addresses, programs the switches, and keeps doing so as the fabric changes. */
@NullMarked
package sluice.fabric.manage;

import org.jspecify.annotations.NullMarked;
