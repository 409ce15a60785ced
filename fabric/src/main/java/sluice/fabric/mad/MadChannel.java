package sluice.fabric.mad;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;

/**
 * Requests and replies over a transport, which it owns. Safe for any thread.
 *
 * <p>Every request ends exactly once: with its answer, whatever that answer's status; with {@link Unanswered}; with
 * CancellationException once the channel is closed; or with the transport's own failure. Futures are completed on the channel's
 * threads, so whatever depends on them must be brief. {@link Batch} moves the work to the caller's thread.
 */
public final class MadChannel implements AutoCloseable {
    /** Others' requests beyond so many are dropped, and their senders repeat them. */
    static final int MAX_WAITING_REQUESTS = 4_096;

    private static final System.Logger LOG = System.getLogger(MadChannel.class.getName());
    private static final Duration STOP_LIMIT = Duration.ofSeconds(2);

    /** A read in native code cannot be interrupted, so it is kept short. */
    private static final Duration READ_SLICE = Duration.ofMillis(50);

    private final Complaints complaints = new Complaints(MadChannel.class);
    private final Transport transport;
    private final Exchange exchange;
    // Apart, or a crowd at the subnet administrator could keep the manager from answering until it is taken for dead.
    private final BlockingQueue<Packet> subnetRequests = new ArrayBlockingQueue<>(MAX_WAITING_REQUESTS);
    private final BlockingQueue<Packet> generalRequests = new ArrayBlockingQueue<>(MAX_WAITING_REQUESTS);
    private final List<Thread> threads = new ArrayList<>();
    private volatile Consumer<Packet> server = _ -> {};
    private boolean closed;

    private interface Step {
        void run() throws InterruptedException;
    }

    private MadChannel(Transport transport, Pacing pacing) {
        this.transport = transport;
        exchange = new Exchange(transport, pacing);
    }

    public static MadChannel open(Transport transport, Pacing pacing) {
        return open(transport, pacing, Thread.ofPlatform().daemon().factory());
    }

    /** If a thread cannot be started, those before it are stopped and the transport is closed. */
    static MadChannel open(Transport transport, Pacing pacing, ThreadFactory factory) {
        var channel = new MadChannel(transport, pacing);
        try {
            channel.start(factory, "mad-reader", channel::read);
            channel.start(factory, "mad-sender", channel::send);
            channel.start(factory, "mad-subnet-server", () -> channel.serveOne(channel.subnetRequests));
            channel.start(factory, "mad-general-server", () -> channel.serveOne(channel.generalRequests));
        } catch (RuntimeException | Error failure) {
            channel.close();
            throw failure;
        }
        return channel;
    }

    /** A request that is cancelled before its turn is not sent. */
    public CompletableFuture<Mad> request(Packet request) {
        return exchange.request(request);
    }

    /** Sends what expects no answer, ahead of all requests. It is dropped if too many wait, as the fabric might drop it. */
    public void reply(Packet reply) {
        if (!exchange.reply(reply)) LOG.log(Level.DEBUG, () -> "Dropped a reply (" + reply.mad() + ").");
    }

    /**
     * Hands traps and others' requests to the server: those of the two subnet management classes on one thread, and the rest on
     * another. What it throws is logged.
     */
    public void serve(Consumer<Packet> server) {
        this.server = server;
    }

    /** See {@link Transport#advertiseManager}. */
    public synchronized void advertiseManager(boolean present) {
        if (!closed) transport.advertiseManager(present);
    }

    /** Ends every request, stops the threads and closes the transport, in bounded time. */
    @Override
    public synchronized void close() {
        if (closed) return;
        closed = true;
        exchange.stop(new CancellationException("the channel is closed"));
        threads.forEach(Thread::interrupt);
        boolean allEnded = joinThreads();
        subnetRequests.clear();
        generalRequests.clear();
        // To close a port under a thread that still uses it could crash the process.
        if (allEnded) transport.close();
        else LOG.log(Level.WARNING, "The InfiniBand port does not respond, and stays open until the process ends.");
    }

    private boolean joinThreads() {
        long deadline = System.nanoTime() + STOP_LIMIT.toNanos();
        boolean interrupted = false;
        for (Thread thread : threads) {
            while (thread.isAlive() && deadline - System.nanoTime() > 0) {
                try {
                    thread.join(Duration.ofNanos(deadline - System.nanoTime()));
                } catch (InterruptedException _) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
        return threads.stream().noneMatch(Thread::isAlive);
    }

    private synchronized void start(ThreadFactory factory, String name, Step step) {
        Thread thread = factory.newThread(() -> repeat(step));
        thread.setName(name);
        thread.start();
        threads.add(thread);
    }

    private void repeat(Step step) {
        try {
            while (exchange.isRunning()) step.run();
        } catch (InterruptedException _) {
            exchange.stop(new CancellationException("the channel was interrupted"));
        } catch (RuntimeException failure) {
            exchange.stop(failure);
        } catch (Error failure) {
            exchange.stop(new IllegalStateException(failure));
        }
    }

    /** The reader fills the place that an answer frees. Waking the sender for it would cost a context switch a packet. */
    private void read() {
        switch (transport.receive(READ_SLICE)) {
            case null -> {}
            case Transport.Arrival.Returned(Mad sent) -> {
                if (sent.bytes().length >= Mad.HEADER_BYTES) exchange.returned(sent);
            }
            case Transport.Arrival.Received(Packet packet) -> accept(packet);
        }
        exchange.flush();
    }

    private void accept(Packet packet) {
        Mad mad = packet.mad();
        if (mad.bytes().length >= Mad.HEADER_BYTES && mad.isResponse()) {
            exchange.answered(mad);
        } else if (mad.bytes().length < Mad.HEADER_BYTES || mad.baseVersion() != Mad.BASE_VERSION) {
            complaints.warn(
                    "Ignored a malformed packet from LID " + packet.address().lid() + " (" + mad + ").");
        } else if (!(mad.isSubnetManagement() ? subnetRequests : generalRequests).offer(padded(packet))) {
            LOG.log(Level.DEBUG, () -> "Dropped a request (" + mad + ").");
        }
    }

    /** Senders may leave out the zeros at the end. */
    private static Packet padded(Packet packet) {
        byte[] bytes = packet.mad().bytes();
        return bytes.length >= Mad.BYTES
                ? packet
                : new Packet(packet.address(), new Mad(Arrays.copyOf(bytes, Mad.BYTES)));
    }

    private void send() throws InterruptedException {
        exchange.awaitWork();
        exchange.flush();
    }

    private void serveOne(BlockingQueue<Packet> requests) throws InterruptedException {
        Packet request = requests.take();
        try {
            server.accept(request);
        } catch (RuntimeException failure) {
            String what = "a packet from LID " + request.address().lid() + " (" + request.mad() + ")";
            complaints.warn("Could not serve " + what + ".", failure);
        }
    }
}
