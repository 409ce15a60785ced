/** sattach: joins the streams of a step that is running. */
@NullMarked
package sluice.cli.sattach;

import org.jspecify.annotations.NullMarked;
