/** Implements the Cluster interface around the core and a store. */
@NullMarked
package sluice.controller;

import org.jspecify.annotations.NullMarked;
