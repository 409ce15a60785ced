package sluice.app.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import sluice.app.Sandbox;
import sluice.app.Sandbox.Result;
import sluice.cli.client.Probe;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.CallerGone;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.Terminal;
import sluice.model.text.Text;
import sluice.model.user.ProcessLimit;

/** What the client does for a command while one daemon serves it. */
class ClientIT {
    private static final int SIGINT = 2;
    private static final int SIGTERM = 15;
    private static final int RLIMIT_NOFILE = 7;

    private final ScriptedDaemon daemon = new ScriptedDaemon();

    @AfterEach
    void stop() throws IOException {
        daemon.close();
    }

    @Test
    void theRequestCarriesTheCallersSurroundingsByteForByte() {
        var seen = new CompletableFuture<Invocation>();
        Result result = daemon.serve((terminal, _) -> {
                    seen.complete(terminal.invocation());
                    terminal.out(terminal.invocation().arguments().getFirst());
                    terminal.err("warned\n");
                    return 7;
                })
                .run("mkdir $'d\\xfe' && cd $'d\\xfe'; umask 027; ulimit -Sn 99; V=$'a=\\xff' demo $'x\\xe9' ''");
        assertEquals(new Result(7, "x\uDCE9", "warned\n"), result);
        Invocation invocation = seen.join();
        assertEquals("demo", invocation.command());
        assertEquals(List.of("x\uDCE9", ""), invocation.arguments());
        assertEquals("a=\uDCFF", invocation.environment().get("V"));
        assertTrue(invocation.directory().endsWith("/work/d\uDCFE"), invocation.directory());
        assertEquals(027, invocation.umask());
        assertTrue(invocation.limits().contains(new ProcessLimit(RLIMIT_NOFILE, 99)));
        assertTrue(invocation.id().matches("[0-9a-f]{28}"), invocation.id());
    }

    @Test
    void theCallerIsWhoeverTheKernelSays() {
        Sandbox shell = daemon.serveCallers((terminal, caller) -> {
            terminal.out(caller.uid() + " " + caller.gid());
            return 0;
        });
        assertEquals(shell.output("echo $(id -u) $(id -g)"), shell.output("USER=ada LOGNAME=ada demo"));
    }

    @Test
    void filesAreReadAndWrittenAsTheCaller() {
        Sandbox shell = daemon.serve((terminal, _) -> {
            byte[] large = terminal.readFile("large", 5, Integer.MAX_VALUE);
            terminal.writeFile("new/folder/copy", large, Terminal.WriteMode.TRUNCATE, 0666);
            terminal.writeFile("new/folder/copy", terminal.readAllInput(3), Terminal.WriteMode.APPEND, 0666);
            Terminal.FileFacts facts = terminal.stat("new/folder/copy");
            var missing = assertThrows(CallerFileException.class, () -> terminal.readFile("missing", 0, 1));
            terminal.out("%d %o %s\n".formatted(facts.sizeBytes(), facts.mode(), missing.getMessage()));
            return 0;
        });
        assertEquals("2999998 640 No such file or directory", shell.output("""
                head -c 3000000 /dev/urandom >large; umask 027
                echo abcdef | demo && cmp new/folder/copy <(tail -c +6 large; printf abc)"""));
    }

    @Test
    void closedStreamsAndADeletedDirectoryDoNoHarm() {
        Sandbox shell = daemon.serve((terminal, _) -> {
            terminal.out("not for the socket");
            terminal.flush();
            return terminal.readAllInput(1).length + 5;
        });
        assertEquals(
                5,
                shell.run("mkdir gone; cd gone; rmdir ../gone; demo <&- >&- 2>&-")
                        .status());
    }

    @Test
    void aReaderThatLeavesEndsTheCommandQuietly() {
        var gone = new CompletableFuture<CallerEvent>();
        Sandbox shell = daemon.serve((terminal, events) -> {
            assertThrows(CallerGone.class, () -> Stream.generate(() -> "line\n").forEach(terminal::out));
            gone.complete(events.take());
            return 0;
        });
        assertEquals(new Result(0, "line\n141\n", ""), shell.run("demo | head -n 1; echo ${PIPESTATUS[0]}"));
        assertEquals(new CallerEvent.Gone(), gone.join());
    }

    @Test
    void outputThatCannotBeWrittenFailsTheCommand() {
        Sandbox shell = daemon.serve((terminal, _) -> {
            terminal.out("lost\n");
            return 0;
        });
        assertEquals(
                new Result(1, "", "demo: error: Cannot write the output: No space left on device\n"),
                shell.run("demo >/dev/full"));
    }

    @Test
    void aStalledReaderHoldsBackOutputButNotSignals() {
        var signal = new CompletableFuture<CallerEvent>();
        var writtenKiB = new AtomicInteger();
        Sandbox shell = daemon.serve((terminal, _) -> {
            terminal.listen(signal::complete);
            terminal.catchSignals(Set.of(SIGTERM));
            while (writtenKiB.incrementAndGet() <= 8192) terminal.write(Terminal.Descriptor.OUT, new byte[1024]);
            return 0;
        });
        Sandbox.Running stalled = shell.start("""
                mkfifo pipe; demo >pipe & exec <pipe
                dd bs=1 count=1 status=none >/dev/null; kill -TERM $!
                eventually test -e go; wc -c""");
        assertEquals(new CallerEvent.Signal(SIGTERM), signal.join());
        assertTrue(writtenKiB.get() <= 1024, writtenKiB::toString);
        shell.output("touch go");
        assertEquals((8192 * 1024 - 1) + "\n", stalled.finish().out());
    }

    @Test
    void aChildGetsItsOwnSurroundingsAndOurSignals() {
        Sandbox shell = daemon.serve((terminal, events) -> {
            var environment = Map.of("PATH", System.getenv("PATH"), "V", "given");
            assertThrows(CallerFileException.class, () -> terminal.spawn(List.of("no-such-program"), environment, "/"));
            terminal.catchSignals(Set.of(SIGINT));
            terminal.out("before\n");
            terminal.spawn(List.of("sh", "-c", "echo $V $PWD; kill -INT $PPID; exec sleep 600"), environment, "/usr");
            terminal.out(events.take() + "\n");
            terminal.signalChild(SIGTERM);
            terminal.out(events.take() + "\n");
            return 0;
        });
        assertEquals(
                "before\ngiven /usr\nSignal[number=2]\nChildEnded[number=1, exitCode=0, signal=15]",
                shell.output("demo"));
    }

    @Test
    void aFrameThatIsTooLongOrMalformedCostsOnlyItsConnection() throws IOException {
        daemon.serve((_, _) -> 0);
        for (String frame : List.of("7fffffff01", "ffffffff01", "0000000163", "0000000901000000017fffffff")) {
            try (var socket = SocketChannel.open(UnixDomainSocketAddress.of(daemon.socket()))) {
                socket.write(ByteBuffer.wrap(HexFormat.of().parseHex(frame)));
                assertEquals(-1, socket.read(ByteBuffer.allocate(1)), frame);
            }
        }
        assertEquals(Optional.of(Map.of("name", "scripted")), Probe.ask(daemon.socket()));
    }

    @Test
    void aClientOfAnotherVersionIsToldSo() throws IOException {
        daemon.serve((_, _) -> 0);
        try (var socket = SocketChannel.open(UnixDomainSocketAddress.of(daemon.socket()))) {
            socket.write(ByteBuffer.wrap(HexFormat.of().parseHex("000000050100000063")));
            String reply = Text.decode(Channels.newInputStream(socket).readAllBytes());
            assertTrue(reply.contains("speaks version 99 of the protocol"), reply);
        }
    }
}
