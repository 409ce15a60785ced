/** Users' bytes as Java strings, and back, without loss. */
@NullMarked
package sluice.model.text;

import org.jspecify.annotations.NullMarked;
