package sluice.cli.client;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;
import jdk.net.UnixDomainPrincipal;
import sluice.api.ClusterStopping;
import sluice.cli.terminal.CallerGone;
import sluice.model.fields.BadFrame;
import sluice.model.fields.FieldReader;
import sluice.model.fields.FieldWriter;
import sluice.model.text.Digits;
import sluice.model.text.Text;
import sluice.model.user.User;

/**
 * Serves the C client on a Unix socket, with a virtual thread for each caller. A caller is whoever the socket's peer
 * credentials say; nothing that it sends can change that.
 */
public final class ClientServer implements AutoCloseable {
    /** Further callers wait in the socket's backlog, and then in {@code connect}. */
    private static final int MAX_CALLERS = 16_384;

    /** Of the heap, for the requests of users other than the owner. Reading one makes it several times larger. */
    private static final int HEAP_PARTS = 16;

    private static final long MIN_REQUEST_BYTES = 4L * Protocol.MAX_FRAME_BYTES;

    private static final String CROWDED =
            "You have your share of this machine's connections to the cluster. Let some commands end first.";

    private static final int BACKLOG = 4096;
    private static final Duration CLOSING_GRACE = Duration.ofSeconds(1);
    private static final Duration CLOSING_CHECK = Duration.ofMillis(5);
    private static final Duration PAUSE_AFTER_FAILED_ACCEPT = Duration.ofMillis(500);
    private static final System.Logger LOG = System.getLogger(ClientServer.class.getName());

    /** What the daemon does for its callers. */
    public interface Service {
        /** Runs the caller's command, and returns its exit status. */
        int run(RemoteTerminal terminal, User caller);

        /** What {@link Probe} is told. */
        default Map<String, String> describe() {
            return Map.of();
        }
    }

    private final Path path;
    private final Service service;
    private final ServerSocketChannel listener;
    private final Semaphore callers = new Semaphore(MAX_CALLERS);
    private final Places places;
    private final Map<Conversation, RemoteTerminal> running = new ConcurrentHashMap<>();
    private volatile boolean closed;

    private ClientServer(Path path, Service service, ServerSocketChannel listener, Places places) {
        this.places = places;
        this.path = path;
        this.service = service;
        this.listener = listener;
    }

    /** Replaces any socket at the path, so the caller must know that no other daemon is using it. */
    public static ClientServer start(Path path, Service service) throws IOException {
        return start(path, false, service);
    }

    /** The same, with a socket that every user may connect to if it is {@code open}. */
    public static ClientServer start(Path path, boolean open, Service service) throws IOException {
        Files.deleteIfExists(path);
        var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        listener.bind(UnixDomainSocketAddress.of(path), BACKLOG);
        if (open) Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw-rw-"));
        var places = new Places(
                (Integer) Files.getAttribute(path, "unix:uid"),
                (int) Math.min(MAX_CALLERS, maxOpenFiles() / 2),
                Math.max(MIN_REQUEST_BYTES, Runtime.getRuntime().maxMemory() / HEAP_PARTS));
        var server = new ClientServer(path, service, listener, places);
        Thread.ofPlatform().name("callers").daemon().start(server::acceptUntilClosed);
        return server;
    }

    /** Gives short commands a moment to finish, then hangs up on the rest, whose clients wait for the next daemon. */
    @Override
    public void close() throws IOException {
        listener.close();
        Files.deleteIfExists(path);
        long start = System.nanoTime();
        while (System.nanoTime() - start < CLOSING_GRACE.toNanos() && shortCommandsRun()) {
            LockSupport.parkNanos(CLOSING_CHECK.toNanos());
        }
        closed = true;
        running.keySet().forEach(Conversation::sever);
    }

    /** Of this process. Its callers get at most half. */
    public static long maxOpenFiles() throws IOException {
        String label = "Max open files";
        for (String line : Files.readAllLines(Path.of("/proc/self/limits"))) {
            if (!line.startsWith(label)) continue;
            long soft = Digits.value(
                    Text.split(line.substring(label.length()).strip(), ' ').getFirst());
            if (soft > 0) return soft;
        }
        return Long.MAX_VALUE;
    }

    private boolean shortCommandsRun() {
        return running.values().stream().anyMatch(terminal -> !terminal.isResumable());
    }

    private void acceptUntilClosed() {
        while (listener.isOpen()) {
            callers.acquireUninterruptibly();
            try {
                SocketChannel socket = listener.accept();
                Thread.ofVirtual().name("caller").start(() -> serve(socket));
            } catch (IOException e) {
                callers.release();
                if (!listener.isOpen()) return;
                LOG.log(System.Logger.Level.WARNING, "Callers must wait: " + e.getMessage());
                LockSupport.parkNanos(PAUSE_AFTER_FAILED_ACCEPT.toNanos());
            }
        }
    }

    private void serve(SocketChannel socket) {
        try (socket) {
            User caller = peerOf(socket);
            Optional<Places.Place> entered = places.enter(caller.uid());
            if (entered.isEmpty()) {
                turnAway(new Conversation(new FrameChannel(socket)), CROWDED);
                return;
            }
            try (Places.Place place = entered.get()) {
                converse(new FrameChannel(socket, place), caller, place);
            }
        } catch (BadFrame e) {
            LOG.log(System.Logger.Level.WARNING, "Hung up on a caller: " + e.getMessage());
        } catch (IOException | CallerGone | ClusterStopping e) {
            LOG.log(System.Logger.Level.DEBUG, "A command was cut short", e);
        } finally {
            callers.release();
        }
    }

    private void converse(FrameChannel channel, User caller, Places.Place place) throws IOException {
        FieldReader first = channel.receive();
        switch (first.u8()) {
            case Protocol.REQUEST -> answer(first, new Conversation(channel), caller, place);
            case Protocol.PROBE -> {
                int call = first.u32();
                Map<String, String> facts = first.flag() ? service.describe() : Map.of();
                channel.send(Protocol.ALIVE, call, new FieldWriter().pairs(facts));
            }
            default -> throw new BadFrame("it did not begin with a request");
        }
    }

    private void answer(FieldReader frame, Conversation client, User caller, Places.Place place) {
        int version = frame.u32();
        if (version != Protocol.VERSION) {
            turnAway(
                    client,
                    "This command speaks version " + version + " of the protocol, and the daemon version "
                            + Protocol.VERSION + ". Use the commands that `sluice env` puts on PATH.");
            return;
        }
        var terminal = new RemoteTerminal(Request.read(frame), client);
        if (!place.mayRun(terminal.invocation().command())) {
            turnAway(client, CROWDED);
            return;
        }
        running.put(client, terminal);
        try {
            if (!closed) terminal.exit(run(terminal, caller));
        } finally {
            running.remove(client);
            client.close();
        }
    }

    /** Hanging up on a fault would have the client send the same command again and again. */
    private int run(RemoteTerminal terminal, User caller) {
        try {
            return service.run(terminal, caller);
        } catch (CallerGone | ClusterStopping passOn) {
            throw passOn;
        } catch (RuntimeException | LinkageError | StackOverflowError fault) {
            String command = terminal.invocation().command();
            LOG.log(System.Logger.Level.ERROR, command + " failed", fault);
            terminal.err(command
                    + ": error: This is a bug in Sluice. The log that `sluice status` names has the details.\n");
            return 1;
        }
    }

    private static void turnAway(Conversation client, String why) {
        var batches = new Batches(client);
        batches.write(Protocol.ENTRY_ERR, Text.encode("sluice: error: " + why + "\n"));
        batches.exit(1);
    }

    /** The JDK gives a principal's number only as its hash code. A test holds it to that. */
    private static User peerOf(SocketChannel socket) throws IOException {
        UnixDomainPrincipal peer = socket.getOption(ExtendedSocketOptions.SO_PEERCRED);
        return new User(
                peer.user().hashCode(),
                peer.user().getName(),
                peer.group().hashCode(),
                peer.group().getName());
    }
}
