package sluice.cli.command;

import java.time.InstantSource;
import sluice.api.Cluster;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.Terminal;

/** All that one run of a command may touch. */
public record Context(Terminal terminal, Cluster cluster, InstantSource clock) {
    public Invocation invocation() {
        return terminal.invocation();
    }

    /** Prints {@code COMMAND: warning: TEXT}. */
    public void warn(String text) {
        terminal.err(invocation().command() + ": warning: " + text + "\n");
    }

    /** Prints {@code COMMAND: error: TEXT}. */
    public void error(String text) {
        terminal.err(invocation().command() + ": error: " + text + "\n");
    }

    /** Adds our cause and remedy after Slurm's words, but only for a person: scripts compare those words exactly. */
    public void explain(String explanation) {
        if (invocation().errorIsTerminal() && !explanation.isEmpty()) {
            terminal.err(invocation().command() + ": " + explanation + "\n");
        }
    }
}
