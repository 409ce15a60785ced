package sluice.node;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import sluice.model.text.Text;
import sluice.node.protocol.Link;

/**
 * The resident C program that forks a supervisor for each connection. It is started again when it is found dead, and exits
 * with this process. Once it is ready, no launch of an earlier one is still on its way. Safe across threads.
 */
final class Launcher implements AutoCloseable {
    private static final String SOCKET = "launcher.socket";
    private static final int MAX_SOCKET_PATH_BYTES = 104;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Path program;
    private final Path spool;
    private @Nullable Process process;
    private boolean closed;

    Launcher(Path program, Path spool) {
        this.program = program;
        this.spool = spool;
    }

    synchronized Process running() throws IOException {
        if (closed) throw new IOException("the agent is closed");
        if (process == null || !process.isAlive()) process = start();
        return process;
    }

    /** A link to a new supervisor, which waits for its spec. */
    Link newSupervisor() throws IOException {
        Process tried = running();
        try {
            return connect(SOCKET);
        } catch (ConnectException dead) {
            end(tried);
            running();
            return connect(SOCKET);
        }
    }

    /** A link to a socket within the spool. */
    Link connect(String socket) throws IOException {
        return new Link(address(socket));
    }

    /** A path to a socket within the spool that is short enough to connect to. */
    Path address(String socket) throws IOException {
        Path direct = spool.resolve(socket);
        if (Text.encode(direct.toString()).length <= MAX_SOCKET_PATH_BYTES) return direct;
        // The launcher works in the spool, which gives any path in there a short name.
        return Path.of("/proc/" + running().pid() + "/cwd", socket);
    }

    private Process start() throws IOException {
        var builder = new ProcessBuilder(program.toString(), spool.toString()).redirectErrorStream(true);
        builder.environment().clear();
        Process started = builder.start();
        CompletableFuture<Void> giveUp = CompletableFuture.runAsync(
                started::destroyForcibly,
                CompletableFuture.delayedExecutor(PATIENCE.toSeconds(), TimeUnit.SECONDS, Runnable::run));
        try (BufferedReader output = started.inputReader()) {
            String answer = output.readLine();
            if ("ready".equals(answer)) return started;
            end(started);
            throw new IOException(program + " cannot work in " + spool + ": "
                    + Objects.requireNonNullElse(answer, "it died, or another daemon uses that folder"));
        } finally {
            giveUp.cancel(false);
        }
    }

    private static void end(Process launcher) {
        launcher.destroyForcibly().onExit().join();
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (process != null) end(process);
    }
}
