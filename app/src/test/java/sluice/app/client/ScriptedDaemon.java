package sluice.app.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.ToIntBiFunction;
import sluice.app.Sandbox;
import sluice.cli.client.ClientServer;
import sluice.cli.client.RemoteTerminal;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.Terminal;
import sluice.model.user.User;

/** The real C client, linked as {@code demo}, against a server in this JVM whose one command is a test's. */
final class ScriptedDaemon implements AutoCloseable {
    private final Sandbox sandbox = new Sandbox();
    private ClientServer server;

    /** The command, which may wait for its caller's events. */
    interface Script {
        int run(Terminal terminal, BlockingQueue<CallerEvent> events) throws Exception;
    }

    ScriptedDaemon() {
        sandbox.export("SLUICE_HOME", sandbox.root().toString());
        sandbox.export("PATH", sandbox.root() + ":" + System.getenv("PATH"));
        Sandbox.unchecked(() -> Files.createSymbolicLink(
                sandbox.root().resolve("demo"), Sandbox.DIST.resolve("libexec/sluice-client")));
    }

    Sandbox sandbox() {
        return sandbox;
    }

    Path socket() {
        return sandbox.root().resolve("sluice.sock");
    }

    Sandbox serve(Script script) {
        return serveCallers((terminal, _) -> {
            var events = new LinkedBlockingQueue<CallerEvent>();
            terminal.listen(events::add);
            return Sandbox.unchecked(() -> script.run(terminal, events));
        });
    }

    Sandbox serveCallers(ToIntBiFunction<Terminal, User> command) {
        Sandbox.unchecked(() -> Files.writeString(sandbox.root().resolve("sluice.pid"), "1\n"));
        server = Sandbox.unchecked(() -> ClientServer.start(socket(), new ClientServer.Service() {
            @Override
            public int run(RemoteTerminal terminal, User caller) {
                return command.applyAsInt(terminal, caller);
            }

            @Override
            public Map<String, String> describe() {
                return Map.of("name", "scripted");
            }
        }));
        return sandbox;
    }

    void stopCleanly() throws IOException {
        server.close();
        Files.delete(sandbox.root().resolve("sluice.pid"));
    }

    @Override
    public void close() throws IOException {
        try (sandbox) {
            if (server != null) server.close();
        }
    }
}
