package sluice.pmi.pmix;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The process that runs libpmix for one node: {@code Host LIBRARY HOST_NAME}, in a folder of its own, of which it need
 * only be able to write {@link #WORK}. It says {@link #READY}
 * once its socket is there. If it fails, the cause is the last line on its standard error.
 *
 * <p>It serves one step at a time, since the clients of one server can read each other's keys, and takes another only after a
 * clean end. While it serves it needs no agent. Otherwise it exits when its agent goes or has long had no use for it, and takes
 * what it may of its folder along. The main thread owns all state; the others post to it.
 */
public final class Host {
    public static final String WORK = "work";
    public static final String SOCKET = "socket";
    public static final String READY = "ready";

    private static final Duration MAX_IDLE = Duration.ofMinutes(10);
    private static final Duration AGENT_PATIENCE = Duration.ofSeconds(30);
    private static final Duration RETIREMENT_PATIENCE = Duration.ofSeconds(10);

    /** The library loses a little memory with each. */
    private static final int MAX_STEPS = 200;

    private final Path folder = Path.of("").toAbsolutePath();
    private final Path work = folder.resolve(WORK);
    private final Path scratch = work.resolve("step");

    /** Its length is bounded, since each rank and the agent wait for their answers. */
    private final BlockingQueue<Task> tasks = new LinkedBlockingQueue<>();

    private final Server server;
    private @Nullable Wire agent;
    private @Nullable Session session;
    private int stepsServed;

    private interface Task {
        void run() throws IOException, InterruptedException;
    }

    private Host(String library, String hostName) throws IOException {
        server = new Server(new Library(library), hostName, work, request -> tasks.add(() -> take(request)));
    }

    public static void main(String[] arguments) {
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> die(failure));
        orDie(() -> {
            Native.call(Native.libc("setsid")); // A Ctrl-C for the daemon is not for us.
            new Host(arguments[0], arguments[1]).run();
        });
    }

    private void run() throws IOException, InterruptedException {
        var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(WORK + "/" + SOCKET));
        inBackground(() -> listen(listener));
        System.out.println(READY);
        if (System.out.checkError()) exit();
        while (true) {
            Task task = tasks.poll((agent == null ? AGENT_PATIENCE : MAX_IDLE).toSeconds(), TimeUnit.SECONDS);
            if (task != null) task.run();
            else if (session == null) exit();
        }
    }

    /** One connection is read to its end before the next is taken, so that nothing which a dead agent sent is lost. */
    private void listen(ServerSocketChannel listener) throws IOException {
        while (true) {
            var wire = new Wire(listener.accept());
            tasks.add(() -> welcome(wire));
            for (Message message = wire.receive(); message != null; message = wire.receive()) {
                Message received = message;
                tasks.add(() -> obey(wire, received));
            }
            tasks.add(() -> lose(wire));
        }
    }

    private void welcome(Wire wire) {
        agent = wire;
        if (session != null) session.introduceTo(wire::send);
    }

    private void lose(Wire wire) {
        wire.close();
        agent = null;
        if (session == null) exit();
        else session.loseAgent();
    }

    private void take(Request request) {
        if (session != null) session.take(request);
    }

    private void obey(Wire wire, Message message) throws IOException {
        if (message instanceof Message.Ping) {
            server.awaitTurn();
            wire.send(message);
        } else if (session != null) {
            session.take(message);
        } else if (message instanceof Message.Serve serve) {
            server.register(serve.world(), Files.createDirectories(scratch));
            var started = new Session(server, serve.world());
            session = started;
            started.introduceTo(wire::send);
            inBackground(() -> retireAfter(Path.of(serve.claim()), started));
        }
    }

    private void retireAfter(Path claim, Session served) throws InterruptedException {
        try (var file = FileChannel.open(claim)) {
            file.lock(0, Long.MAX_VALUE, true);
        } catch (IOException alreadyForgotten) {
            // The step is over just the same.
        }
        var retired = new CountDownLatch(1);
        tasks.add(() -> {
            retire(served);
            retired.countDown();
        });
        if (!retired.await(RETIREMENT_PATIENCE.toSeconds(), TimeUnit.SECONDS)) exit();
    }

    private void retire(Session served) throws InterruptedException {
        session = null;
        boolean disconnected = server.awaitDisconnections();
        server.deregister(served.world());
        Folders.remove(scratch);
        boolean reusable = disconnected && served.endedCleanly() && ++stepsServed < MAX_STEPS;
        // Behind the step's last requests, which must not be taken for those of the next.
        tasks.add(() -> {
            if (agent != null) agent.send(new Message.Retired(reusable));
            if (agent == null || !reusable) exit();
        });
    }

    /** Finalizing the library can hang, and would do no more than this. */
    private void exit() {
        Folders.remove(work);
        Folders.remove(folder);
        Runtime.getRuntime().halt(0);
    }

    private static void inBackground(Task task) {
        new Thread(() -> orDie(task)).start();
    }

    private static void orDie(Task task) {
        try {
            task.run();
        } catch (IOException | InterruptedException failure) {
            die(failure);
        }
    }

    private static void die(Throwable failure) {
        System.err.println(failure.getMessage() == null ? failure.toString() : failure.getMessage());
        Runtime.getRuntime().halt(1);
    }
}
