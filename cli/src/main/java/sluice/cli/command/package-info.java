/** What every command is built on: its context, its options and its ways to fail. */
@NullMarked
package sluice.cli.command;

import org.jspecify.annotations.NullMarked;
