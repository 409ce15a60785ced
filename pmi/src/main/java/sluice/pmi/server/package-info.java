/** PMI-1.1 and PMI-2 for one step on one node, as a deterministic engine that owns no socket. */
@NullMarked
package sluice.pmi.server;

import org.jspecify.annotations.NullMarked;
