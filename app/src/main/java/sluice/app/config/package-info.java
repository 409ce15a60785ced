/** The configuration's files on the disk, and {@code sluice config check}. */
@NullMarked
package sluice.app.config;

import org.jspecify.annotations.NullMarked;
