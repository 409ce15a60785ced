package sluice.app.fabric;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * While it is open, SIGTERM, SIGINT or SIGHUP interrupts the thread that opened it. The process then ends with the given status, as soon
 * as that thread has closed it, and after a bounded time if it does not.
 */
final class StopSignal implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofSeconds(4);

    private final Thread worker = Thread.currentThread();
    private final CountDownLatch closed = new CountDownLatch(1);

    StopSignal(int status) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(status)));
    }

    @Override
    public void close() {
        closed.countDown();
    }

    private void stop(int status) {
        if (closed.getCount() == 0) return;
        worker.interrupt();
        try {
            if (closed.await(LIMIT.toMillis(), TimeUnit.MILLISECONDS))
                Runtime.getRuntime().halt(status);
        } catch (InterruptedException _) {
            // The process ends all the same, with the signal's own status.
        }
    }
}
