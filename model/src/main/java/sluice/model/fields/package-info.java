/** The fields of the frames that Java and the two C programs exchange. */
@NullMarked
package sluice.model.fields;

import org.jspecify.annotations.NullMarked;
