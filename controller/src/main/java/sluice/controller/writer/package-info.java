/** The single writer: decide, commit, and only then let anything out. */
@NullMarked
package sluice.controller.writer;

import org.jspecify.annotations.NullMarked;
