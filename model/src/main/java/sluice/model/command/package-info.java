/** What users may ask the cluster to change, and its replies. */
@NullMarked
package sluice.model.command;

import org.jspecify.annotations.NullMarked;
