package sluice.cli.command;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import sluice.api.ClusterStopping;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.CallerGone;
import sluice.cli.terminal.Terminal;
import sluice.model.time.TimeLimit;

/**
 * Where a command's own thread waits while others work for it. It takes the caller's events, wake-ups and the other
 * threads' failures from any thread, and never blocks them.
 */
public final class Mailbox {
    /** Only signals and resizes come unasked, and beyond this many they are dropped. */
    private static final int MAX_WAITING_EVENTS = 1024;

    private final BlockingQueue<CallerEvent> events = new LinkedBlockingQueue<>(MAX_WAITING_EVENTS);
    private final Semaphore news = new Semaphore(0);
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    private final CompletableFuture<Void> callerDeath = new CompletableFuture<>();

    private Mailbox() {}

    /** Takes all of the caller's events from now on. */
    public static Mailbox of(Terminal terminal) {
        var mailbox = new Mailbox();
        terminal.listen(mailbox::accept);
        return mailbox;
    }

    private void accept(CallerEvent event) {
        if (event instanceof CallerEvent.Gone) {
            callerDeath.complete(null);
            failure.compareAndSet(null, new CallerGone());
        } else {
            events.offer(event);
        }
        wake();
    }

    public void wake() {
        news.release();
    }

    /** Runs {@code work} on a thread of its own. Whatever it throws comes out of {@link #next}. */
    public void delegate(String name, Runnable work) {
        Thread.ofVirtual().name(name).start(() -> {
            try {
                work.run();
            } catch (RuntimeException thrown) {
                failure.compareAndSet(null, thrown);
            } finally {
                wake();
            }
        });
    }

    /** Runs {@code cleanUp} if the caller dies or has died, even once the command has returned. */
    public void onCallerDeath(Runnable cleanUp) {
        var _ = callerDeath.thenRun(() -> delegate("clean-up", cleanUp));
    }

    /** The caller's next event, or nothing after a {@link #wake}. Throws {@link CallerGone} if the caller has died. */
    public Optional<CallerEvent> next() {
        return next(TimeLimit.UNLIMITED.duration());
    }

    /** The same, but nothing at the timeout too. */
    public Optional<CallerEvent> next(Duration timeout) {
        try {
            if (events.isEmpty() && failure.get() == null) {
                boolean _ = news.tryAcquire(timeout.toMillis() + 1, TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new ClusterStopping();
        }
        news.drainPermits();
        RuntimeException thrown = failure.get();
        if (thrown != null) throw thrown;
        return Optional.ofNullable(events.poll());
    }
}
