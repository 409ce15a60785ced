package sluice.cli.client;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.CallerGone;
import sluice.model.fields.BadFrame;
import sluice.model.fields.FieldReader;
import sluice.model.fields.FieldWriter;
import sluice.model.text.Bytes;

/**
 * Calls to one client, their replies, and its events. The thread that reads them starts with the first need for one, so
 * a command that only prints has none.
 */
final class Conversation {
    /** Signals and resizes beyond this many, with nobody listening yet, are dropped. */
    private static final int MAX_EARLY_EVENTS = 256;

    private static final System.Logger LOG = System.getLogger(Conversation.class.getName());

    private enum State {
        OPEN,
        /** The client died, or the command has ended. */
        CLOSED,
        /** The daemon is stopping, and the client will go on with the next. */
        SEVERED
    }

    private final FrameChannel channel;
    private final AtomicReference<State> state = new AtomicReference<>(State.OPEN);
    private final AtomicBoolean reading = new AtomicBoolean();
    private final AtomicInteger lastCall = new AtomicInteger(Protocol.NO_CALL);
    private final Map<Integer, CompletableFuture<Optional<FieldReader>>> waitingCalls = new ConcurrentHashMap<>();

    /** Also the lock of {@link #listener}, which keeps events in order. */
    private final Queue<CallerEvent> earlyEvents = new ArrayDeque<>();

    private @Nullable Consumer<CallerEvent> listener;

    Conversation(FrameChannel channel) {
        this.channel = channel;
    }

    /** Sends a frame that has no reply. */
    void tell(int type, FieldWriter fields) {
        send(type, Protocol.NO_CALL, fields);
    }

    /** Sends a frame, and waits for the reply's results. */
    FieldReader call(int type, FieldWriter fields) throws CallerFileException {
        int call = lastCall.updateAndGet(last -> last % Integer.MAX_VALUE + 1);
        var waiting = new CompletableFuture<Optional<FieldReader>>();
        waitingCalls.put(call, waiting);
        startReading();
        send(type, call, fields);
        FieldReader reply = waiting.join().orElseThrow(this::lost);
        int errno = reply.u32();
        if (errno != 0) throw new CallerFileException(errno, reply.text());
        return reply;
    }

    /** A call that the client has no way to fail. */
    void await(int type, FieldWriter fields) {
        try {
            call(type, fields);
        } catch (CallerFileException e) {
            throw new BadFrame("call " + type + " failed with " + e.getMessage());
        }
    }

    void listen(Consumer<CallerEvent> newListener) {
        synchronized (earlyEvents) {
            listener = newListener;
            while (!earlyEvents.isEmpty()) newListener.accept(earlyEvents.remove());
        }
        startReading();
    }

    void checkOpen() {
        if (state.get() != State.OPEN) throw lost();
    }

    /** Hangs up once the command has ended. */
    void close() {
        state.compareAndSet(State.OPEN, State.CLOSED);
        hangUp();
    }

    /** Hangs up under a command that is still running. */
    void sever() {
        state.compareAndSet(State.OPEN, State.SEVERED);
        hangUp();
    }

    private void hangUp() {
        channel.close();
        waitingCalls.values().forEach(call -> call.complete(Optional.empty()));
    }

    /**
     * A severed command must not take its caller for dead and clean up after it. So it stands still until the daemon
     * exits, just as a crash would leave it.
     */
    private CallerGone lost() {
        while (state.get() == State.SEVERED) {
            LockSupport.park(this);
            Thread.interrupted(); // Or the next park would return at once.
        }
        return new CallerGone();
    }

    private void send(int type, int call, FieldWriter fields) {
        checkOpen();
        try {
            channel.send(type, call, fields);
        } catch (IOException e) {
            // A thread that is interrupted while it writes closes the socket. The client then connects again.
            if (e instanceof ClosedChannelException) sever();
            else clientDied();
            throw lost();
        }
    }

    void startReading() {
        if (!reading.getAndSet(true)) Thread.ofVirtual().name("caller-events").start(this::readUntilClosed);
    }

    private void readUntilClosed() {
        try {
            while (state.get() == State.OPEN) accept(channel.receive());
        } catch (ClosedChannelException e) {
            sever();
        } catch (IOException e) {
            clientDied();
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.WARNING, "Hanging up on a caller", e);
            clientDied();
        }
    }

    private void clientDied() {
        if (!state.compareAndSet(State.OPEN, State.CLOSED)) return;
        hangUp();
        deliver(new CallerEvent.Gone());
    }

    private void accept(FieldReader frame) {
        int type = frame.u8();
        if (type != Protocol.REPLY) {
            deliver(event(type, frame));
            return;
        }
        var call = waitingCalls.remove(frame.u32());
        if (call == null) throw new BadFrame("a reply to no call");
        call.complete(Optional.of(frame));
    }

    static CallerEvent event(int type, FieldReader frame) {
        return switch (type) {
            case Protocol.SIGNAL -> new CallerEvent.Signal(frame.u32());
            case Protocol.RESIZED -> new CallerEvent.Resized(frame.u32(), frame.u32());
            case Protocol.INPUT -> new CallerEvent.Input(frame.u64(), new Bytes(frame.bytes()));
            case Protocol.CHILD_ENDED -> new CallerEvent.ChildEnded(frame.u32(), frame.u32(), frame.u32());
            default -> throw new BadFrame("a frame of type " + type);
        };
    }

    private void deliver(CallerEvent event) {
        synchronized (earlyEvents) {
            if (listener != null) listener.accept(event);
            else if (earlyEvents.size() < MAX_EARLY_EVENTS || event instanceof CallerEvent.Gone) earlyEvents.add(event);
        }
    }
}
