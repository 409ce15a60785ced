/** seff: how much of its CPUs and memory a job used. */
@NullMarked
package sluice.cli.seff;

import org.jspecify.annotations.NullMarked;
