package sluice.cli.command;

import java.time.InstantSource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.cli.dashboard.WebControl;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.Terminal;

/** All that one run of a command may touch. {@code server} is null where there is no daemon, as in a warm-up. */
public record Context(
        Terminal terminal,
        Cluster cluster,
        InstantSource clock,
        @Nullable WebControl server) {
    public Context(Terminal terminal, Cluster cluster, InstantSource clock) {
        this(terminal, cluster, clock, null);
    }

    public WebControl web() {
        return Objects.requireNonNull(server, "only a daemon has a web server");
    }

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
