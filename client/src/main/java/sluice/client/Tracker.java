package sluice.client;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Serves all of a client's futures from one event stream. A new waiter gets one look at its job, and then the events
 * after that look's sequence number. A broken stream is resumed by number; if the server says that events are gone, all
 * get a new look. One thread owns the state, and others post to it. It runs no code of the user's.
 */
final class Tracker {
    /** Three of the server's heartbeats. After so long a silence the connection is taken for dead. */
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(45);

    private static final long NOWHERE = -1;

    private final Rest rest;
    private final Thread thread = Threads.daemon("sluice-futures", this::run);
    /** Bounded by its sources: two entries a future, and what a stream may be ahead. */
    private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();

    /** Those that have not had their first look. Any thread uses it. */
    private final Set<Waiter> unready = ConcurrentHashMap.newKeySet();

    private final Waiters waiters = new Waiters();
    /** The stream has only these users' jobs. */
    private final Set<Long> owners = new TreeSet<>();

    private final Backoff backoff = new Backoff();
    private @Nullable EventStream stream;
    private long position = NOWHERE;
    private long heardNanos;
    private boolean failedLast;

    Tracker(Rest rest) {
        this.rest = rest;
    }

    void start() {
        thread.start();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Posting cannot fail.
    void add(Waiter waiter) {
        unready.add(waiter);
        waiter.ready.thenRun(() -> unready.remove(waiter));
        inbox.add(() -> waiters.add(waiter));
        waiter.outcome.whenComplete((status, failure) -> {
            waiter.ready.complete(null);
            inbox.add(() -> waiters.remove(waiter));
        });
    }

    /**
     * Lets the futures made so far have their first look, so that they see every state of a change that comes next.
     * Returns what is left of {@code patience}, which is at least half.
     */
    Duration catchUp(Duration patience) {
        if (unready.isEmpty()) return patience;
        long start = System.nanoTime();
        long most = patience.toNanos() / 2;
        try {
            CompletableFuture.allOf(unready.stream().map(waiter -> waiter.ready).toArray(CompletableFuture<?>[]::new))
                    .get(most, TimeUnit.NANOSECONDS);
        } catch (TimeoutException | ExecutionException away) {
            // The change matters more than its witnesses.
        } catch (InterruptedException interrupted) {
            throw SluiceException.interrupted(interrupted);
        }
        return patience.minusNanos(Math.min(most, System.nanoTime() - start));
    }

    /** The futures are their handles' to cancel. */
    void close() {
        thread.interrupt();
    }

    private void run() {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                try {
                    takeTurn();
                } catch (RuntimeException failure) {
                    hangUp();
                    failedLast = true;
                    if (!SluiceException.mayPass(failure))
                        waiters.all().forEach(waiter -> waiter.outcome.completeExceptionally(failure));
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        } finally {
            hangUp();
        }
    }

    private void takeTurn() throws InterruptedException {
        if (failedLast) backoff.pause();
        failedLast = false;
        takeMail();
        if (stream != null && System.nanoTime() - heardNanos >= SILENCE_NANOS) hangUp();
        List<Waiter> inDoubt = waiters.someInDoubt();
        if (!inDoubt.isEmpty()) look(inDoubt);
        if (stream == null && !waiters.isEmpty()) {
            stream = EventStream.open(rest, position, owners, event -> inbox.add(() -> hear(event)));
            heardNanos = System.nanoTime();
        }
    }

    /** Waits for some, unless there is other work. */
    private void takeMail() throws InterruptedException {
        if (waiters.isEmpty() && stream == null) {
            position = NOWHERE;
            owners.clear();
            inbox.take().run();
        } else if (stream != null && waiters.someInDoubt().isEmpty()) {
            Runnable first = inbox.poll(heardNanos + SILENCE_NANOS - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (first != null) first.run();
        }
        for (int left = inbox.size(); left > 0; left--) inbox.remove().run();
    }

    private void look(List<Waiter> inDoubt) {
        Look look = Look.at(
                rest, inDoubt.stream().map(waiter -> waiter.id).distinct().toList());
        if (position == NOWHERE) position = look.sequence();
        for (Waiter waiter : inDoubt) {
            waiters.settled(waiter);
            try {
                Look.Sight sight = look.of(waiter.id);
                waiter.see(sight, look.sequence());
                if (owners.add(sight.uid())) hangUp();
            } catch (SluiceException gone) {
                waiter.outcome.completeExceptionally(gone);
            }
        }
    }

    private void hear(EventStream.Event event) {
        if (!event.from().equals(stream)) return;
        event.from().taken();
        heardNanos = System.nanoTime();
        if (event.type().equals(EventStream.LOST)) {
            hangUp();
            failedLast = true;
            return;
        }
        Json data = Json.parse(event.data());
        position = data.number("sequence").longValue();
        switch (event.type()) {
            case "job" -> {
                backoff.reset();
                waiters.hear(position, data);
            }
            case "reset" -> waiters.doubtAll();
            case "heartbeat" -> {
                backoff.reset();
                if (waiters.isEmpty()) hangUp();
            }
            default -> {}
        }
    }

    private void hangUp() {
        if (stream != null) stream.close();
        stream = null;
    }
}
