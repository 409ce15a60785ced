package sluice.cli.allocation;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.api.ClusterStopping;
import sluice.cli.terminal.CallerEvent;

/** Keeps the caller's events while its job waits, and then hands them to the job's holder without losing one. */
final class EventRelay implements Consumer<CallerEvent> {
    /** A caller can repeat only signals and resizes without being asked, and of those the oldest are dropped. */
    private static final int MAX_KEPT_EVENTS = 1024;

    private final Runnable onDeath;
    private final Deque<CallerEvent> kept = new ArrayDeque<>();
    private final Semaphore news = new Semaphore(0);
    private @Nullable Consumer<CallerEvent> listener;

    EventRelay(Runnable onDeath) {
        this.onDeath = onDeath;
    }

    @Override
    public synchronized void accept(CallerEvent event) {
        if (event instanceof CallerEvent.Gone) onDeath.run();
        if (listener != null) {
            listener.accept(event);
            return;
        }
        if (kept.size() == MAX_KEPT_EVENTS) kept.removeFirst();
        kept.addLast(event);
        wake();
    }

    synchronized void forwardTo(Consumer<CallerEvent> next) {
        kept.forEach(next);
        kept.clear();
        listener = next;
    }

    synchronized boolean holds(Class<? extends CallerEvent> kind) {
        return kept.stream().anyMatch(kind::isInstance);
    }

    void wake() {
        news.release();
    }

    /** Returns after an event or a {@link #wake} since it last returned, or else at the timeout. */
    void await(Duration timeout) {
        try {
            if (news.tryAcquire(timeout.toMillis(), TimeUnit.MILLISECONDS)) news.drainPermits();
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new ClusterStopping();
        }
    }
}
