package sluice.app.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import sluice.api.ClusterStopping;
import sluice.app.Await;
import sluice.app.Sandbox;
import sluice.app.Sandbox.Result;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.Terminal;
import sluice.model.text.Bytes;
import sluice.model.text.Text;

/** The client when its daemon goes away. Throwing ClusterStopping drops a connection as a crash does. */
class ClientOutageIT {
    private static final int SIGTERM = 15;

    private final ScriptedDaemon daemon = new ScriptedDaemon();
    private final AtomicInteger runs = new AtomicInteger();

    @AfterEach
    void stop() throws IOException {
        daemon.close();
    }

    @Test
    void withNoClusterItFailsAtOnceInSlurmsWords() {
        Result result = daemon.sandbox().run("exec -a squeue demo");
        assertEquals(1, result.status());
        assertEquals(
                "slurm_load_jobs error: Unable to contact slurm controller (connect failure)\nsqueue: The cluster in "
                        + daemon.sandbox().root() + " is not running. Start it with `sluice up`.\n",
                result.err());
    }

    @Test
    void aPidFileFromBeforeTheBootPromisesNoDaemon() {
        Result result = daemon.sandbox().run("touch -d 2001-01-01 \"$SLUICE_HOME/sluice.pid\"; demo");
        assertTrue(result.err().contains("is not running"), result.err());
    }

    @Test
    void aSecondRunHasTheSameIdAndReadsTheSamePipes() {
        var seen = new CopyOnWriteArrayList<String>();
        Sandbox shell = daemon.serve((terminal, _) -> {
            terminal.err("warned once\n");
            seen.add(terminal.invocation().id());
            byte[] piped = terminal.readFile(terminal.invocation().arguments().getFirst(), 0, 100);
            terminal.out(Text.decode(piped) + Text.decode(terminal.readAllInput(100)));
            if (runs.incrementAndGet() == 1) throw new ClusterStopping();
            return 0;
        });
        assertEquals(new Result(0, "file\ninput\n", "warned once\n"), shell.run("echo input | demo <(echo file)"));
        assertEquals(List.of(seen.getFirst(), seen.getFirst()), seen);
    }

    @Test
    void aCommandThatHasPrintedAndRememberedNothingIsNotRunAgain() {
        Result result = daemon.serve((terminal, _) -> {
                    terminal.out("half\n");
                    terminal.flush();
                    throw new ClusterStopping();
                })
                .run("demo");
        assertEquals(1, result.status());
        assertEquals("half\n", result.out());
        assertTrue(result.err().contains("in the middle of its answer"), result.err());
    }

    @Test
    void streamsLoseAndRepeatNothingThoughConnectionsKeepDropping() {
        Sandbox shell = daemon.serve((terminal, events) -> {
            long offset = terminal.recall("offset").map(Long::valueOf).orElse(0L);
            for (int pieces = 0; ; pieces++) {
                terminal.requestInput(offset);
                Bytes piece = ((CallerEvent.Input) events.take()).bytes();
                if (piece.length() == 0) return 0;
                offset += piece.length();
                String reached = Long.toString(offset);
                terminal.atomically(() -> {
                    terminal.write(Terminal.Descriptor.OUT, piece.array());
                    terminal.remember("offset", reached);
                });
                if (pieces == 2) throw new ClusterStopping();
                terminal.flush();
            }
        });
        assertEquals("same", shell.output("head -c 2000000 /dev/urandom >in; demo <in | cmp - in && echo same"));
    }

    @Test
    void aChildIsStartedOnceAndItsEndIsNotLost() {
        Sandbox shell = daemon.serve((terminal, events) -> {
            terminal.remember("job", "1");
            terminal.spawn(
                    List.of("sh", "-c", "echo ran; exit 9"),
                    terminal.invocation().environment(),
                    ".");
            var ended = (CallerEvent.ChildEnded) events.take();
            if (runs.incrementAndGet() == 1) throw new ClusterStopping();
            return ended.exitCode();
        });
        assertEquals(new Result(9, "ran\n", ""), shell.run("demo"));
    }

    @Test
    void aStoppedClusterIsSaidOnceAndWaitedForAndIsNotTheCallersDeath() throws IOException {
        var heard = new CopyOnWriteArrayList<CallerEvent>();
        Sandbox.Running waiting = startWaitingCommand(heard::add);
        daemon.stopCleanly();
        Await.until("it says so", () -> !waiting.errSoFar().isEmpty());
        daemon.serve((terminal, _) -> Integer.parseInt(terminal.recall("job").orElseThrow()));
        String notice = "demo: The cluster in " + daemon.sandbox().root() + " was stopped. Waiting for `sluice up`.\n";
        assertEquals(new Result(42, "waiting\n", notice), waiting.finish());
        assertEquals(List.of(), heard);
    }

    @Test
    void aCaughtSignalStillEndsTheWaitForAStoppedCluster() throws IOException {
        Sandbox.Running waiting = startWaitingCommand(_ -> {});
        daemon.stopCleanly();
        Await.until("it says so", () -> !waiting.errSoFar().isEmpty());
        waiting.process().destroy();
        assertEquals(128 + SIGTERM, waiting.finish().status());
    }

    @Test
    void aSignalOutlastsADaemonThatHangsUpWithoutAWord() {
        var runs = new AtomicInteger();
        Sandbox.Running waiting = daemon.serve((terminal, events) -> {
                    int run = runs.incrementAndGet();
                    if (run == 1) {
                        terminal.catchSignals(Set.of(SIGTERM));
                        terminal.remember("job", "42");
                        terminal.flush();
                    } else {
                        assertEquals(new CallerEvent.Signal(SIGTERM), events.take());
                    }
                    if (run < 3) throw new ClusterStopping();
                    return 7;
                })
                .start("exec demo");
        Await.until("it has come back", () -> runs.get() == 2);
        waiting.process().destroy();
        assertEquals(7, waiting.finish().status());
    }

    private Sandbox.Running startWaitingCommand(Consumer<CallerEvent> listener) {
        Sandbox.Running waiting = daemon.serve((terminal, events) -> {
                    terminal.listen(listener);
                    terminal.catchSignals(Set.of(SIGTERM));
                    terminal.remember("job", "42");
                    terminal.out("waiting\n");
                    terminal.flush();
                    events.take();
                    return 1;
                })
                .start("exec demo");
        Await.until("it waits", () -> !waiting.outSoFar().isEmpty());
        return waiting;
    }
}
