/** The model's records as the bytes that the store keeps. */
@NullMarked
package sluice.store.codec;

import org.jspecify.annotations.NullMarked;
