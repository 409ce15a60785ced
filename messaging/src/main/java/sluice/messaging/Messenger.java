package sluice.messaging;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import sluice.messaging.transport.Operation;

/**
 * Sends and receives that return when they have ended, and throw {@link MessagingException} if that was not with success.
 *
 * <p>They show on the endpoint's counters, but not in its completion queue. A timeout or an interrupt cancels the operation, so
 * the buffer is always the caller's again afterwards; the thread stays interrupted.
 */
public final class Messenger {
    private final Engine engine;
    private final long timeoutNanos;

    Messenger(Engine engine, long timeoutNanos) {
        this.engine = engine;
        this.timeoutNanos = timeoutNanos;
    }

    /** A messenger whose calls are cancelled after that long. Without one, they wait as long as the peer lives. */
    public Messenger withTimeout(Duration timeout) {
        return new Messenger(engine, TimeUnit.NANOSECONDS.convert(timeout));
    }

    /** May wait until the peer posts a receive, so two peers that send to each other should use {@link #exchange}. */
    public void send(int peer, long tag, MemorySegment buffer) {
        Engine.checkSendable(buffer, 0, buffer.byteSize());
        engine.enter();
        try {
            Operation send = startSend(engine.peers.checked(peer), tag, buffer);
            finish(send, send, null);
        } finally {
            engine.leave();
        }
    }

    /** Receives a message with exactly that tag, from a peer or {@link AddressVector#ANY}, and returns its length. */
    public long receive(int source, long tag, MemorySegment buffer) {
        return receive(source, tag, 0, buffer, null);
    }

    /** Receives with an ignore mask, and tells who sent the message and with which tag. Returns its length. */
    public long receive(int source, long tag, long ignore, MemorySegment buffer, @Nullable Completion into) {
        Engine.checkReceivable(buffer, 0, buffer.byteSize());
        engine.enter();
        try {
            Operation receive = startReceive(engine.peers.checkedSource(source), tag, ignore, buffer);
            return finish(receive, receive, into);
        } finally {
            engine.leave();
        }
    }

    /** Sends to one peer while it receives from another or the same, and returns the length received. */
    public long exchange(int destination, MemorySegment outgoing, int source, MemorySegment incoming, long tag) {
        Engine.checkSendable(outgoing, 0, outgoing.byteSize());
        Engine.checkReceivable(incoming, 0, incoming.byteSize());
        engine.enter();
        try {
            engine.peers.checked(destination);
            Operation receive = startReceive(engine.peers.checkedSource(source), tag, 0, incoming);
            return finish(receive, startSend(destination, tag, outgoing), null);
        } finally {
            engine.leave();
        }
    }

    private Operation startSend(int peer, long tag, MemorySegment buffer) {
        Operation send = engine.ledger.takeWatched(true).aim(peer, tag, 0);
        engine.transport.send(send.start(buffer, 0, buffer.byteSize()));
        return send;
    }

    private Operation startReceive(int source, long tag, long ignore, MemorySegment buffer) {
        Operation receive = engine.ledger.takeWatched(false).aim(source, tag, ignore);
        engine.transport.receive(receive.start(buffer, 0, buffer.byteSize()));
        return receive;
    }

    /** Sees both to their ends, and releases them. They are the same unless this is an exchange. */
    private long finish(Operation main, Operation other, @Nullable Completion into) {
        String gaveUp = main.isDone() && other.isDone() ? null : await(main, other);
        try {
            if (into != null) into.describe(main);
            if (main.status() == Status.OK && other.status() == Status.OK) return main.size;
            boolean otherIsCause = main.status() == Status.OK || (main.status() == Status.CANCELLED && lost(other));
            var failure = new Completion();
            failure.describe(otherIsCause ? other : main);
            boolean explain = gaveUp != null && failure.status() == Status.CANCELLED;
            throw new MessagingException(failure.status(), failure + (explain ? ", because " + gaveUp : ""));
        } finally {
            engine.ledger.release(main);
            if (other.slot != main.slot) engine.ledger.release(other);
        }
    }

    /** Returns why it cancelled them, if it did. */
    private @Nullable String await(Operation main, Operation other) {
        long since = System.nanoTime();
        String gaveUp = null;
        boolean interrupted = false;
        try {
            while (true) {
                engine.progress();
                if (gaveUp != null || lost(main) || lost(other)) {
                    if (main.isCancellable()) engine.transport.cancel(main.markCancelled());
                    if (other.isCancellable()) engine.transport.cancel(other.markCancelled());
                }
                if (main.isDone() && other.isDone()) return gaveUp;
                try {
                    if (!engine.pauseOutside(since, gaveUp == null ? timeoutNanos : Long.MAX_VALUE)) {
                        gaveUp = "it took longer than " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms";
                    }
                } catch (InterruptedException _) {
                    interrupted = true;
                    gaveUp = "the thread was interrupted";
                }
            }
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
        }
    }

    private static boolean lost(Operation operation) {
        return operation.isDone() && operation.status() == Status.PEER_LOST;
    }
}
