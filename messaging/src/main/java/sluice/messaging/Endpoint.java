package sluice.messaging;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import sluice.messaging.link.LinkTransport;
import sluice.messaging.transport.Operation;

/**
 * One task's end of reliable, tagged messaging. Any thread may call it, and posting never waits for a peer.
 *
 * <p>A message fits a receive if their tags agree on every bit that is clear in the receive's ignore mask. The earliest receive
 * that fits gets it, and one peer's messages are matched in the order sent. A message that nothing fits is kept.
 *
 * <p>An operation that was accepted ends exactly once: on its counter, and in the completion queue. Until then its buffer is the
 * library's. Data moves only while some thread polls or waits, in the queue, a counter or a {@link Messenger}.
 *
 * <p>Bad arguments throw IllegalArgumentException or IndexOutOfBoundsException; calls after closing, IllegalStateException.
 */
public final class Endpoint implements AutoCloseable {
    /** A context that keeps an operation's success out of the completion queue. A failure still goes there. */
    public static final long SILENT = Long.MIN_VALUE;

    /** The most bytes that {@link #inject} takes. */
    public static final int MAX_INJECT = Operation.COPY_BYTES;

    private final Engine engine;
    private final Address address;
    private final CompletionQueue completions;
    private final Counter sent;
    private final Counter received;
    private final Unexpected unexpected;
    private final Messenger messenger;

    private Endpoint(Engine engine) {
        this.engine = engine;
        address = new Address(engine.transport.routes());
        completions = new CompletionQueue(engine);
        sent = new Counter(engine, engine.ledger.sends);
        received = new Counter(engine, engine.ledger.receives);
        unexpected = new Unexpected(engine);
        messenger = new Messenger(engine, Long.MAX_VALUE);
    }

    public static Endpoint open(Secret secret) {
        return open(secret, Options.defaults());
    }

    /** Throws UncheckedIOException if the system refuses what the provider needs. */
    public static Endpoint open(Secret secret, Options options) {
        try {
            return new Endpoint(new Engine(LinkTransport.open(secret, options), options.depth()));
        } catch (IOException failure) {
            throw new UncheckedIOException("cannot open an endpoint: " + failure.getMessage(), failure);
        }
    }

    /** What other endpoints insert to reach this one. */
    public Address address() {
        return address;
    }

    public AddressVector peers() {
        return engine.peers;
    }

    public CompletionQueue completions() {
        return completions;
    }

    public Counter sent() {
        return sent;
    }

    public Counter received() {
        return received;
    }

    /** The messages that no receive has fitted yet. */
    public Unexpected unexpected() {
        return unexpected;
    }

    /** Sends and receives that block. They can be mixed with the others. */
    public Messenger messenger() {
        return messenger;
    }

    /** Starts to send the whole buffer. False if too many sends are outstanding: read completions, and try again. */
    public boolean send(int peer, long tag, MemorySegment buffer, long context) {
        return send(peer, tag, buffer, 0, buffer.byteSize(), context);
    }

    /** Starts to send a part of the buffer, without the allocation of a slice. */
    public boolean send(int peer, long tag, MemorySegment buffer, long offset, long length, long context) {
        return send(peer, tag, buffer, offset, length, context, false);
    }

    /** Sends a copy of a few bytes with the context {@link #SILENT}, so that the buffer is free on return. */
    public boolean inject(int peer, long tag, MemorySegment buffer) {
        if (buffer.byteSize() > MAX_INJECT) {
            throw new IllegalArgumentException("inject takes at most %d bytes: use send".formatted(MAX_INJECT));
        }
        return send(peer, tag, buffer, 0, buffer.byteSize(), SILENT, true);
    }

    /**
     * Posts a receive. False if too many are outstanding: read completions, and try again.
     *
     * @param source a peer, whose loss fails the receive, or {@link AddressVector#ANY}
     * @param ignore the bits of the tag that need not agree
     */
    public boolean receive(int source, long tag, long ignore, MemorySegment buffer, long context) {
        return receive(source, tag, ignore, buffer, 0, buffer.byteSize(), context);
    }

    /** Posts a receive into a part of the buffer, without the allocation of a slice. */
    public boolean receive(
            int source, long tag, long ignore, MemorySegment buffer, long offset, long length, long context) {
        Engine.checkReceivable(buffer, offset, length);
        engine.enter();
        try {
            engine.peers.checkedSource(source);
            Operation receive = engine.ledger.take(false, context);
            if (receive == null) return false;
            engine.transport.receive(receive.aim(source, tag, ignore).start(buffer, offset, length));
            return true;
        } finally {
            engine.leave();
        }
    }

    /**
     * Asks that the earliest outstanding operation with this context end now. It does so in bounded time, whatever its peer
     * does: as {@link Status#CANCELLED}, or normally if it was too late. The cancel has no completion of its own, and does nothing
     * if there is no such operation.
     *
     * <p>A cancelled send is never received. A receive that is cancelled after matching takes its message with it.
     */
    public void cancel(long context) {
        engine.enter();
        try {
            Operation operation = engine.ledger.cancellable(context);
            if (operation != null) engine.transport.cancel(operation.markCancelled());
        } finally {
            engine.leave();
        }
    }

    /**
     * Drops outstanding operations and unread completions, and gives all buffers back. It waits a few seconds at most, and only
     * if the network has yet to deliver sends that have succeeded. Threads that wait in the endpoint get IllegalStateException.
     */
    @Override
    public void close() {
        engine.close();
    }

    Engine engine() {
        return engine;
    }

    private boolean send(
            int peer, long tag, MemorySegment buffer, long offset, long length, long context, boolean copy) {
        Engine.checkSendable(buffer, offset, length);
        engine.enter();
        try {
            engine.peers.checked(peer);
            Operation send = engine.ledger.take(true, context);
            if (send == null) return false;
            engine.transport.send(send.aim(peer, tag, 0).start(copy ? send.copyOf(buffer) : buffer, offset, length));
            return true;
        } finally {
            engine.leave();
        }
    }
}
