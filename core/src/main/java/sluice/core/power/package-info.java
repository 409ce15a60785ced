/** Power saving: when nodes are turned off and on. The controller runs the programs that do it. */
@NullMarked
package sluice.core.power;

import org.jspecify.annotations.NullMarked;
