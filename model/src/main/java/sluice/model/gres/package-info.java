/** Things that are counted out to jobs: a node's generic resources and the cluster's licences. */
@NullMarked
package sluice.model.gres;

import org.jspecify.annotations.NullMarked;
