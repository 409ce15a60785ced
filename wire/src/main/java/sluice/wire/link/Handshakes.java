package sluice.wire.link;

import java.util.Comparator;
import java.util.concurrent.Executor;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Does the arithmetic of TLS handshakes, on threads that serve nothing else. When a whole cluster returns at once there is
 * more than can be done before the deadlines, and taking it in turn would finish none. So a handshake that has begun goes
 * first, and then the newest, which has the most time left.
 */
final class Handshakes implements AutoCloseable {
    private static final int IDLE_SECONDS = 10;

    private final AtomicLong serial = new AtomicLong();
    private final ThreadPoolExecutor pool;

    private record Task(long rank, Runnable work) implements Runnable {
        @Override
        public void run() {
            work.run();
        }
    }

    Handshakes(int threads) {
        pool = new ThreadPoolExecutor(
                threads,
                threads,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new PriorityBlockingQueue<>(threads, Comparator.comparingLong(task -> ((Task) task).rank())),
                Thread.ofPlatform().daemon().name("handshake").factory(),
                new ThreadPoolExecutor.DiscardPolicy());
        pool.allowCoreThreadTimeOut(true);
    }

    /** For one connection, which has one task at a time. {@code onClose} takes what to do when it closes. */
    Executor executor(Consumer<Runnable> onClose) {
        var last = new AtomicReference<@Nullable Task>();
        onClose.accept(() -> {
            Task unneeded = last.get();
            if (unneeded != null) pool.remove(unneeded);
        });
        return work -> {
            long number = serial.incrementAndGet();
            var task = new Task(last.get() == null ? -number : Long.MIN_VALUE + number, work);
            last.set(task);
            pool.execute(task);
        };
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
