package sluice.wire.steps;

import java.time.Duration;
import java.util.function.BooleanSupplier;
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
    private static final Duration BETWEEN_PIPES = Duration.ofMillis(5);

    private final Supplier<@Nullable Pipe> attempt;
    private volatile @Nullable Pipe current;
    private volatile boolean over;

    /** {@code attempt} is as {@link Approach#attempt}. */
    Tether(Supplier<@Nullable Pipe> attempt) {
        this.attempt = attempt;
    }

    /** Blocks through any outage. Null once the step is over there, or this is closed. */
    @Nullable
    Pipe pipe() {
        return pipe(() -> false);
    }

    /** The same, but a failed attempt is thrown once the caller is {@code impatient}. */
    @Nullable
    Pipe pipe(BooleanSupplier impatient) {
        var backoff = new Backoff(Duration.ofMillis(5), Duration.ofSeconds(1));
        while (true) {
            try {
                return attemptIfBroken();
            } catch (LinkLost lost) {
                if (impatient.getAsBoolean()) throw lost;
                backoff.pause();
            }
        }
    }

    private synchronized @Nullable Pipe attemptIfBroken() {
        if (over) return null;
        Pipe pipe = current;
        if (pipe != null && !pipe.hasEnded()) return pipe;
        if (pipe != null) Backoff.sleep(BETWEEN_PIPES);
        current = null;
        pipe = attempt.get();
        current = pipe;
        if (pipe == null || over) close();
        return over ? null : pipe;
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
