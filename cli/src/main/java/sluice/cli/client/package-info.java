/** The daemon's half of the C client: its socket, its frames, and the terminal that they make up. */
@NullMarked
package sluice.cli.client;

import org.jspecify.annotations.NullMarked;
