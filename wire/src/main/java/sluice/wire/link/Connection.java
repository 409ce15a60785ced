package sluice.wire.link;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Bytes;
import sluice.wire.codec.Malformed;

/**
 * The pipes of one TLS connection. The side that dialled opens them, and the other serves each on a thread of its own:
 * the first decides whether the peer is {@linkplain #admit admitted}, and until then there may be no second.
 *
 * <p>Only a few chunks are ever queued for the socket; their senders take turns. Heartbeats and the frames that manage
 * pipes take no turn, so they never wait behind bulk data.
 */
public final class Connection implements AutoCloseable {
    private static final int MAX_QUEUED_CHUNKS = 8;

    /** A peer that leaves this much of those other frames unread is dropped. */
    private static final int MAX_QUEUED_BYTES = 4 << 20;

    private final SocketChannel channel;
    private final SslHandler tls;
    private final Endpoint peer;
    private final Limits limits;
    private final Complaints complaints;
    private final Semaphore turns = new Semaphore(MAX_QUEUED_CHUNKS, true);
    private final CompletableFuture<Boolean> admission = new CompletableFuture<>();
    private final CompletableFuture<String> end = new CompletableFuture<>();
    private volatile @Nullable Consumer<Pipe> service;
    private volatile Consumer<Bytes> beats = _ -> {};
    private volatile boolean transitory;
    private volatile long lastHeardNanos = System.nanoTime();

    // Guarded by this.
    private final Map<Long, Pipe> pipes = new HashMap<>();
    private long lastNumber;
    private int serving;

    Connection(
            SocketChannel channel,
            SslHandler tls,
            Endpoint peer,
            Limits limits,
            Complaints complaints,
            @Nullable Consumer<Pipe> firstService) {
        this.channel = channel;
        this.tls = tls;
        this.peer = peer;
        this.limits = limits;
        this.complaints = complaints;
        service = firstService;
    }

    public Endpoint peer() {
        return peer;
    }

    /** This machine's address on the way to the peer. */
    public String localHost() {
        var address = channel.localAddress();
        if (address == null) throw new LinkLost("it was closed");
        return Endpoint.of(address).host();
    }

    /** The handshake has proved that the peer holds this certificate's key. */
    public X509Certificate peerCertificate() {
        try {
            return (X509Certificate) tls.engine().getSession().getPeerCertificates()[0];
        } catch (SSLPeerUnverifiedException gone) {
            throw new LinkLost("it showed no certificate");
        }
    }

    public synchronized Pipe open() {
        if (end.isDone()) throw new LinkLost(end.join());
        if (pipes.size() >= limits.pipes()) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "This machine already has " + limits.pipes() + " calls and streams open to " + peer + ".",
                    "Try again when some of its commands have ended.");
        }
        var pipe = new Pipe(this, ++lastNumber);
        pipes.put(pipe.number(), pipe);
        post(Frame.empty(Frame.Kind.OPEN, pipe.number()));
        return pipe;
    }

    /** Lifts the limits on strangers. Further pipes go to {@code pipes}; {@code beats} runs on the event loop. */
    public void admit(Consumer<Pipe> pipes, Consumer<Bytes> beats) {
        service = pipes;
        this.beats = beats;
        admission.complete(true);
    }

    public Duration beatInterval() {
        return limits.beatInterval();
    }

    public void beat(Bytes news) {
        post(new Frame(Frame.Kind.BEAT, 0, news));
    }

    /** From now on it closes when it has been quiet for a while and has no pipe. */
    public void closeWhenUnused() {
        transitory = true;
    }

    /** Whether the peer has missed a heartbeat. It may yet come back. */
    public boolean isQuiet() {
        return System.nanoTime() - lastHeardNanos > beatInterval().toNanos() * 4 / 3;
    }

    public boolean isClosed() {
        return end.isDone();
    }

    /** {@code action} must not block. */
    public void onClose(Runnable action) {
        var _ = end.thenRun(action);
    }

    @Override
    public void close() {
        close("it was closed");
    }

    /** Closes it for what the peer did. */
    public void drop(String why) {
        if (!isClosed()) complaints.about(peer, "dropped, because " + why);
        close(why);
    }

    void close(String why) {
        if (!end.complete(why)) return;
        List<Pipe> open;
        synchronized (this) {
            open = List.copyOf(pipes.values());
            pipes.clear();
        }
        open.forEach(pipe -> pipe.ended(why));
        admission.complete(false);
        turns.release(Integer.MAX_VALUE / 2); // No sender may wait for a socket that will never drain.
        // TLS's goodbye would wait for a handshake that may never get its turn.
        ChannelHandlerContext belowTls = channel.pipeline().context(tls);
        var _ = belowTls == null || tls.handshakeFuture().isDone() ? channel.close() : belowTls.close();
    }

    /** Completes when it is admitted or closed. */
    CompletableFuture<Boolean> admission() {
        return admission;
    }

    boolean isAdmitted() {
        return admission.getNow(false);
    }

    void post(Frame frame) {
        if (isClosed()) return;
        var _ = channel.writeAndFlush(frame);
    }

    void sendData(long pipe, byte[] chunk) {
        turns.acquireUninterruptibly();
        if (isClosed()) throw new LinkLost(end.join());
        ChannelPromise written = channel.newPromise().addListener(_ -> turns.release());
        var _ = channel.writeAndFlush(new Frame(Frame.Kind.DATA, pipe, new Bytes(chunk)), written);
    }

    synchronized void release(Pipe pipe) {
        if (pipes.remove(pipe.number()) != null) post(Frame.empty(Frame.Kind.CLOSE, pipe.number()));
    }

    /** This side has sent nothing for a while. */
    void quiet() {
        boolean unused;
        synchronized (this) {
            unused = transitory && pipes.isEmpty();
        }
        if (unused) close();
        else beat(Bytes.EMPTY);
    }

    /** On the event loop. Frames for a pipe that this side has closed may still be on their way, and are passed over. */
    void received(Frame frame) {
        lastHeardNanos = System.nanoTime();
        if (channel.bytesBeforeWritable() > MAX_QUEUED_BYTES) throw new Malformed("it does not read");
        Pipe pipe;
        synchronized (this) {
            pipe = frame.kind() == Frame.Kind.CLOSE ? pipes.remove(frame.pipe()) : pipes.get(frame.pipe());
        }
        switch (frame.kind()) {
            case GREETING -> throw new Malformed("it greeted twice");
            case OPEN -> accept(frame.pipe());
            case BEAT -> {
                if (frame.payload().length() > 0) beats.accept(frame.payload());
            }
            case DATA -> {
                if (pipe != null) pipe.received(frame.payload().array());
            }
            case CREDIT -> {
                if (pipe != null) pipe.credited();
            }
            case CLOSE -> {
                if (pipe != null) pipe.ended("the other side hung up");
            }
        }
    }

    private synchronized void accept(long number) {
        Consumer<Pipe> handler = service;
        if (handler == null || number != lastNumber + 1 || (number > 1 && !isAdmitted())) {
            throw new Malformed("it opened a pipe out of turn");
        }
        lastNumber = number;
        // Threads are counted rather than pipes, since one may still be at work on a pipe that the peer has closed.
        if (serving >= limits.pipes() || isClosed()) {
            post(Frame.empty(Frame.Kind.CLOSE, number));
            return;
        }
        var pipe = new Pipe(this, number);
        pipes.put(number, pipe);
        serving++;
        Thread.startVirtualThread(() -> {
            try {
                Serving.run(pipe, handler, complaints);
            } finally {
                synchronized (this) {
                    serving--;
                }
            }
        });
    }
}
