/**
 * Computes forwarding tables that are free of credit loops on one virtual lane. Pure and deterministic: no I/O, threads or clock.
 * A <em>channel</em> is one direction of a cable between switches, its <em>load</em> is the number of ordered host pairs that cross
 * it, and a <em>turn</em> is a pair of channels that some packet takes one after the other. A credit loop is a cycle of turns.
 */
@NullMarked
package sluice.fabric.routing;

import org.jspecify.annotations.NullMarked;
