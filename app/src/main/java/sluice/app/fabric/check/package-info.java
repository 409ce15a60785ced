/** {@code sluice fabric check}: a job that times the network between pairs of nodes, and the judging of its figures. */
@NullMarked
package sluice.app.fabric.check;

import org.jspecify.annotations.NullMarked;
