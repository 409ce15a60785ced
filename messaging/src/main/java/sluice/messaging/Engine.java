package sluice.messaging;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import sluice.messaging.transport.Transport;

/**
 * What the faces of one endpoint share, and the lock that guards it all. No code of the caller's runs under the lock, and
 * nothing waits for a peer's reply there. It is fair, so a thread that spins cannot keep out one that cancels or closes.
 */
final class Engine {
    final Transport transport;
    final Ledger ledger;
    final AddressVector peers = new AddressVector(this);
    final Backoff backoff = new Backoff();

    private final ReentrantLock lock = new ReentrantLock(true);
    private boolean closed;

    Engine(Transport transport, int depth) {
        this.transport = transport;
        this.ledger = new Ledger(depth);
    }

    void enter() {
        lock.lock();
        if (closed) {
            lock.unlock();
            throw closedError();
        }
    }

    void leave() {
        lock.unlock();
    }

    <T> T locked(Supplier<T> action) {
        enter();
        try {
            return action.get();
        } finally {
            leave();
        }
    }

    void progress() {
        if (closed) throw closedError();
        if (transport.progress()) backoff.noteMovement();
    }

    /** Pauses as {@link Backoff#pause} does, for a caller that has entered, and lets others in meanwhile. */
    boolean pauseOutside(long sinceNanos, long timeoutNanos) throws InterruptedException {
        lock.unlock();
        try {
            return backoff.pause(sinceNanos, timeoutNanos);
        } finally {
            lock.lock();
        }
    }

    /** Makes progress until another thread has ended the task. It outlasts closing, and an interrupt, which stays set. */
    void progressDuring(Future<?> task) {
        long since = System.nanoTime();
        boolean interrupted = false;
        lock.lock();
        try {
            while (!task.isDone()) {
                if (!closed) progress();
                try {
                    pauseOutside(since, Long.MAX_VALUE);
                } catch (InterruptedException _) {
                    interrupted = true;
                }
            }
        } finally {
            lock.unlock();
            if (interrupted) Thread.currentThread().interrupt();
        }
    }

    void close() {
        lock.lock();
        try {
            if (closed) return;
            closed = true;
            transport.close();
        } finally {
            lock.unlock();
        }
    }

    private static IllegalStateException closedError() {
        return new IllegalStateException("the endpoint is closed");
    }

    static void checkSendable(MemorySegment buffer, long offset, long length) {
        Objects.checkFromIndexSize(offset, /* size= */ length, /* length= */ buffer.byteSize());
        if (!buffer.scope().isAlive()) throw new IllegalArgumentException("the buffer's arena is closed");
        if (!buffer.isAccessibleBy(Thread.currentThread())) {
            throw new IllegalArgumentException(
                    "the buffer is confined to another thread: take it from Arena.ofShared()");
        }
    }

    static void checkReceivable(MemorySegment buffer, long offset, long length) {
        checkSendable(buffer, offset, length);
        if (buffer.isReadOnly()) throw new IllegalArgumentException("cannot receive into a read-only buffer");
    }
}
