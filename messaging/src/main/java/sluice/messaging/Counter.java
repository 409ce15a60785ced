package sluice.messaging;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** How many of an endpoint's sends, or of its receives, have ended, whether or not they went to the completion queue. */
public final class Counter {
    private final Engine engine;
    private final Ledger.Account account;

    Counter(Engine engine, Ledger.Account account) {
        this.engine = engine;
        this.account = account;
    }

    /** Makes progress, and counts those that ended with {@link Status#OK}. */
    public long successes() {
        return read(false);
    }

    /** Makes progress, and counts all the others, truncated and cancelled ones too. */
    public long errors() {
        return read(true);
    }

    /**
     * Makes progress until there are that many successes. False if the time runs out first, or if there is an error that neither
     * {@link #errors} nor an earlier wait has reported.
     */
    public boolean await(long successes, Duration timeout) throws InterruptedException {
        long since = System.nanoTime();
        long timeoutNanos = TimeUnit.NANOSECONDS.convert(timeout);
        long knownErrors = account.reportedErrors;
        do {
            engine.enter();
            try {
                if (account.successes < successes) engine.progress();
                if (account.successes >= successes) return true;
                if (account.errors != knownErrors) {
                    account.reportedErrors = account.errors;
                    return false;
                }
            } finally {
                engine.leave();
            }
        } while (engine.backoff.pause(since, timeoutNanos));
        return false;
    }

    private long read(boolean errors) {
        engine.enter();
        try {
            engine.progress();
            if (!errors) return account.successes;
            account.reportedErrors = account.errors;
            return account.errors;
        } finally {
            engine.leave();
        }
    }
}
