package sluice.app.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sluice.app.Await;
import sluice.app.Sandbox;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.Terminal;

/** The client on a real terminal, which {@code script} provides. */
class ClientTerminalIT {
    private static final int SIGTERM = 15;
    private static final int SIGWINCH = 28;

    private final ScriptedDaemon daemon = new ScriptedDaemon();

    @BeforeEach
    void needsScript() {
        assumeTrue(Sandbox.hasProgram("script"), "needs script on PATH");
    }

    @AfterEach
    void stop() throws IOException {
        daemon.close();
    }

    @Test
    void rawModeIsUndoneAtExitAndAtDeath() {
        daemon.serve((terminal, events) -> {
            terminal.enterRawMode();
            terminal.writeFile("raw", new byte[0], Terminal.WriteMode.TRUNCATE, 0600);
            if (terminal.invocation().arguments().isEmpty()) return 0;
            ProcessHandle.of(terminal.invocation().pid()).orElseThrow().destroy();
            events.take();
            return 0;
        });
        assertEquals("= 0 same\n= " + (128 + SIGTERM) + " same", onTerminal("""
                modes=$(stty -g)
                demo; echo "= $? $([ "$modes" = "$(stty -g)" ] && echo same)"
                demo die; echo "= $? $([ "$modes" = "$(stty -g)" ] && echo same)"
                """));
    }

    @Test
    void theWindowsSizeAndItsChangesArrive() {
        daemon.serve((terminal, events) -> {
            Invocation invocation = terminal.invocation();
            terminal.catchSignals(Set.of(SIGWINCH));
            terminal.writeFile("ready", new byte[0], Terminal.WriteMode.TRUNCATE, 0600);
            terminal.out("= " + invocation.errorIsTerminal() + " " + invocation.rows() + " " + events.take() + "\n");
            return 0;
        });
        assertEquals("= true 31 Resized[rows=40, columns=97]", onTerminal("""
                stty rows 31 cols 97
                (eventually test -e ready; stty rows 40 </dev/tty) &
                demo
                """));
    }

    @Test
    void aBackgroundCommandIsNotStoppedForWantingInputAndGetsItInTheForeground() {
        daemon.serve((terminal, events) -> {
            terminal.requestInput(0);
            terminal.writeFile("asked", new byte[0], Terminal.WriteMode.TRUNCATE, 0600);
            Await.until("typed", () -> Files.exists(daemon.sandbox().directory().resolve("typed")));
            terminal.writeFile("alive", new byte[0], Terminal.WriteMode.TRUNCATE, 0600);
            terminal.out("= " + ((CallerEvent.Input) events.take()).bytes().text());
            return 0;
        });
        assertEquals("= hello", onTerminal("eventually test -e asked; echo hello", """
                set -m; demo &
                eventually read -t 0; touch typed
                eventually test -e alive && fg
                """));
    }

    @Test
    void aChildHasTheTerminalAndStopsAndContinuesWithItsJob() {
        daemon.serve((terminal, events) -> {
            String child = "kill -TSTP $$; read -r line; echo \"= child read $line\"";
            terminal.spawn(List.of("sh", "-c", child), terminal.invocation().environment(), ".");
            return ((CallerEvent.ChildEnded) events.take()).exitCode();
        });
        assertEquals("= stopped 148\n= child read hello\n= ended 0", onTerminal("echo hello", """
                set -m; demo; echo "= stopped $?"
                fg >/dev/null; echo "= ended $?"
                """));
    }

    private String onTerminal(String script) {
        return onTerminal(":", script);
    }

    /** The lines that start with "= ". The terminal reads what {@code typist} prints. */
    private String onTerminal(String typist, String script) {
        Sandbox shell = daemon.sandbox();
        Sandbox.unchecked(() -> Files.writeString(shell.directory().resolve("inner.sh"), script));
        return shell.output("export -f eventually; { " + typist + "; eventually test -e finished; } |"
                + " SHELL=$BASH script -qc 'bash inner.sh; touch finished' /dev/null | tr -d '\\r' | grep '^= '");
    }
}
