/** The tables of the accounting commands: named fields, in fixed columns or between delimiters. */
@NullMarked
package sluice.cli.report;

import org.jspecify.annotations.NullMarked;
