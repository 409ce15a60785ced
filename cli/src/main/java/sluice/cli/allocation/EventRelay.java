package sluice.cli.allocation;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.api.ClusterStopping;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.CallerGone;
import sluice.model.time.TimeLimit;

/**
 * Lets a command's thread sleep until its caller or its job does something. It keeps the caller's events until they are
 * taken, or handed on to another listener, so that none is lost in between.
 */
public final class EventRelay implements Consumer<CallerEvent> {
    /** A caller can repeat only signals and resizes without being asked, and of those the oldest are dropped. */
    private static final int MAX_KEPT_EVENTS = 1024;

    private final Runnable onDeath;
    private final Deque<CallerEvent> kept = new ArrayDeque<>();
    private final Semaphore news = new Semaphore(0);
    private @Nullable Consumer<CallerEvent> listener;

    public EventRelay() {
        this(() -> {});
    }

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

    /** The events since the last call. */
    public synchronized List<CallerEvent> take() {
        List<CallerEvent> events = List.copyOf(kept);
        if (holds(CallerEvent.Gone.class)) throw new CallerGone();
        kept.clear();
        return events;
    }

    public void wake() {
        news.release();
    }

    /** Returns after an event or a {@link #wake} since it last returned; throws {@link CallerGone} if the caller died. */
    public void await() {
        await(TimeLimit.UNLIMITED.duration());
    }

    public void await(Duration timeout) {
        try {
            if (news.tryAcquire(timeout.toMillis(), TimeUnit.MILLISECONDS)) news.drainPermits();
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new ClusterStopping();
        }
        if (holds(CallerEvent.Gone.class)) throw new CallerGone();
    }
}
