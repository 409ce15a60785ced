package sluice.messaging;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import sluice.messaging.transport.Operation;

/** The messages that have reached an endpoint before any receive that fits them. Looking makes progress. */
public final class Unexpected {
    private final Engine engine;

    Unexpected(Engine engine) {
        this.engine = engine;
    }

    /**
     * Describes the message that such a receive would get now, and leaves it there. False if there is none. If there never will
     * be, because the source is lost, it is true with the status {@link Status#PEER_LOST}.
     */
    public boolean peek(int source, long tag, long ignore, Completion into) {
        requireNonNull(into);
        engine.enter();
        try {
            engine.peers.checkedSource(source);
            engine.progress();
            Operation probe = engine.ledger.takeWatched(false).aim(source, tag, ignore);
            boolean found = engine.transport.peek(probe, false);
            if (found) into.describe(probe);
            engine.ledger.release(probe);
            return found;
        } finally {
            engine.leave();
        }
    }

    /**
     * Peeks, and reserves the message under the context, for {@link #receive} or {@link #discard}. No other receive or peek will
     * see it. A claim counts as an outstanding receive, so this is also false if there are too many of those.
     */
    public boolean claim(int source, long tag, long ignore, long context, Completion into) {
        requireNonNull(into);
        engine.enter();
        try {
            engine.peers.checkedSource(source);
            engine.ledger.checkUnclaimed(context);
            engine.progress();
            Operation claim = engine.ledger.take(false, context);
            if (claim == null) return false;
            boolean found = engine.transport.peek(claim.aim(source, tag, ignore), true);
            if (found) into.describe(claim);
            if (found && claim.status() == Status.OK) engine.ledger.keepClaim(claim);
            else engine.ledger.release(claim);
            return found;
        } finally {
            engine.leave();
        }
    }

    /** Starts to receive a claimed message. It completes with that context, like any other receive. */
    public void receive(long context, MemorySegment buffer) {
        Engine.checkReceivable(buffer, 0, buffer.byteSize());
        engine.enter();
        try {
            engine.transport.receiveClaimed(engine.ledger.takeClaim(context).start(buffer, 0, buffer.byteSize()));
        } finally {
            engine.leave();
        }
    }

    /** Drops a claimed message, without a completion. Its sender sees success. */
    public void discard(long context) {
        engine.enter();
        try {
            Operation claim = engine.ledger.takeClaim(context);
            engine.transport.discard(claim);
            engine.ledger.release(claim);
        } finally {
            engine.leave();
        }
    }
}
