package sluice.wire.steps;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sluice.wire.codec.Form;
import sluice.wire.link.Backoff;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Request;

/** A channel's pipe to a step. Whichever thread finds it broken makes another, until the step is over or this is closed. */
final class Tether implements AutoCloseable {
    private final Supplier<@Nullable Pipe> attempt;
    private final Object connecting = new Object();
    private volatile @Nullable Pipe current;
    private volatile boolean over;

    /** {@code attempt} is as {@link Approach#attempt}. */
    Tether(Supplier<@Nullable Pipe> attempt) {
        this.attempt = attempt;
    }

    /** Blocks through any outage. Null once the step is over there, or this is closed. */
    @Nullable
    Pipe pipe() {
        synchronized (connecting) {
            var backoff = new Backoff(Duration.ofMillis(5), Duration.ofSeconds(1));
            while (!over) {
                Pipe pipe = current;
                if (pipe != null && !pipe.hasEnded()) return pipe;
                try {
                    if (pipe != null) backoff.pause();
                    current = null;
                    pipe = attempt.get();
                    current = pipe;
                    if (pipe == null || over) close();
                } catch (LinkLost _) {
                    backoff.pause();
                }
            }
            return null;
        }
    }

    /** Sends it if there is a pipe now. What matters must be sent again on the next. */
    <T> void tell(Form<T> form, T message) {
        Pipe pipe = current;
        try {
            if (pipe != null) pipe.send(form, message);
        } catch (LinkLost _) {
            // The reader will find that too.
        }
    }

    /** Returns true once the message is safe with the step or the step is over, and false if that is not known. */
    <T> boolean hand(Form<T> form, T message) {
        Pipe main = pipe();
        if (main == null) return true;
        try (Pipe side = main.connection().open()) {
            side.send(Messages.REQUEST, new Request.Hand(main.number()));
            side.send(form, message);
            return side.awaitAnswer(Messages.FLAG, Messages.MAX_SMALL_BYTES);
        } catch (LinkLost _) {
            main.close();
            return false;
        }
    }

    @Override
    public void close() {
        over = true;
        Pipe pipe = current;
        if (pipe != null) pipe.close();
    }
}
