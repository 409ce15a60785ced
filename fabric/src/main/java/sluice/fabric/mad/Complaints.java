package sluice.fabric.mad;

import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Warnings that any node can cause, as often as it likes. Only so many a minute are logged. Safe for any thread. */
public final class Complaints {
    private static final int MAX_PER_MINUTE = 30;

    private final System.Logger log;
    private long minuteStart = System.nanoTime();
    private int count;

    public Complaints(Class<?> source) {
        log = System.getLogger(source.getName());
    }

    public void warn(String message) {
        warn(message, null);
    }

    public void warn(String message, @Nullable Throwable cause) {
        int number = next();
        if (number > MAX_PER_MINUTE) return;
        log.log(
                Level.WARNING,
                number < MAX_PER_MINUTE ? message : message + " No more such are logged this minute.",
                cause);
    }

    private synchronized int next() {
        if (System.nanoTime() - minuteStart > TimeUnit.MINUTES.toNanos(1)) {
            minuteStart = System.nanoTime();
            count = 0;
        }
        return ++count;
    }
}
