package sluice.messaging;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * The ends of an endpoint's operations, successful or not, in the order in which they happened. That need not be the order in
 * which they were posted. It cannot overflow: an operation counts towards {@link Options#depth(int)} until it has been read.
 */
public final class CompletionQueue {
    private final Engine engine;

    CompletionQueue(Engine engine) {
        this.engine = engine;
    }

    /** Takes the next completion, making progress if there is none yet. False if there still is none. */
    public boolean poll(Completion into) {
        requireNonNull(into);
        engine.enter();
        try {
            if (engine.ledger.read(into)) return true;
            engine.progress();
            return engine.ledger.read(into);
        } finally {
            engine.leave();
        }
    }

    /** Makes progress until it can take a completion. False if the time ran out. */
    public boolean await(Completion into, Duration timeout) throws InterruptedException {
        if (poll(into)) return true;
        long since = System.nanoTime();
        long timeoutNanos = TimeUnit.NANOSECONDS.convert(timeout);
        while (engine.backoff.pause(since, timeoutNanos)) {
            if (poll(into)) return true;
        }
        return false;
    }
}
