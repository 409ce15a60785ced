package sluice.app.home;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Paces a wait for another process, which has no way to call us back. */
public final class Deadline {
    private static final Duration PAUSE = Duration.ofMillis(10);

    private final long startNanos = System.nanoTime();
    private final Duration patience;

    public Deadline(Duration patience) {
        this.patience = patience;
    }

    /** Pauses before the next look. False once the time is up. */
    public boolean pause() {
        LockSupport.parkNanos(PAUSE.toNanos());
        return System.nanoTime() - startNanos < patience.toNanos();
    }
}
