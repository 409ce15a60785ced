/** The process that hosts libpmix, and what it and a node's agent say to each other. */
@NullMarked
package sluice.pmi.pmix;

import org.jspecify.annotations.NullMarked;
