/** What a job asks of its nodes' features. */
@NullMarked
package sluice.model.feature;

import org.jspecify.annotations.NullMarked;
