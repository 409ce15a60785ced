package sluice.fabric.mad;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Many requests whose outcomes are handled on the one thread that owns the batch, so that its state needs no lock. Handlers run inside
 * {@link #ask} and {@link #finish}, and may ask for more. Those two throw what ended the channel, or CancellationException if the thread
 * is interrupted.
 */
public final class Batch {
    /** Enough to keep the window full while this thread sleeps, and few enough that a whole fabric's tables are never in memory as packets. */
    private static final int MAX_OPEN = 1_024;

    /** To wake for every answer would cost a context switch a packet. */
    private static final int WAKE_AFTER = 256;

    private static final long MAX_SLEEP_NANOS = 5_000_000;

    private final MadChannel channel;
    private final Thread owner = Thread.currentThread();
    private final Deque<Runnable> deferred = new ArrayDeque<>();
    private final BlockingQueue<Runnable> outcomes = new ArrayBlockingQueue<>(MAX_OPEN);
    private final Set<CompletableFuture<Mad>> open = ConcurrentHashMap.newKeySet();
    private boolean handling;
    private boolean abandoned;

    public Batch(MadChannel channel) {
        this.channel = channel;
    }

    /** An answer goes to {@code onAnswer} whatever its status. */
    public void ask(Packet request, Consumer<Mad> onAnswer, Runnable onSilence) {
        if (abandoned) return;
        deferred.add(() -> submit(request, onAnswer, onSilence));
        if (handling) return;
        submitDeferred();
        while (!deferred.isEmpty()) handleOutcomes();
    }

    /** Returns when everything has been handled. The batch can then be used again. */
    public void finish() {
        while (!open.isEmpty()) handleOutcomes();
    }

    /** Withdraws what has not been sent. No further handler is run, and nothing further is asked. */
    public void abandon() {
        abandoned = true;
        deferred.clear();
        open.forEach(answer -> answer.cancel(false));
    }

    private void submitDeferred() {
        while (open.size() < MAX_OPEN && !deferred.isEmpty()) deferred.remove().run();
    }

    @SuppressWarnings({"FutureReturnValueIgnored", "UndefinedEquals"}) // Futures are told apart by identity.
    private void submit(Packet request, Consumer<Mad> onAnswer, Runnable onSilence) {
        CompletableFuture<Mad> future = channel.request(request);
        open.add(future);
        future.whenComplete((answer, failure) -> {
            outcomes.add(() -> {
                open.remove(future);
                if (abandoned) return;
                switch (failure) {
                    case null -> onAnswer.accept(answer);
                    case Unanswered _ -> onSilence.run();
                    default -> throw (RuntimeException) failure;
                }
            });
            if (isWorthWaking()) LockSupport.unpark(owner);
        });
    }

    private boolean isWorthWaking() {
        return outcomes.size() >= Math.min(WAKE_AFTER, open.size());
    }

    private void handleOutcomes() {
        if (!isWorthWaking()) LockSupport.parkNanos(MAX_SLEEP_NANOS);
        if (owner.isInterrupted()) throw new CancellationException("interrupted");
        handling = true;
        try {
            for (int ready = outcomes.size(); ready > 0; ready--)
                outcomes.remove().run();
        } finally {
            handling = false;
        }
        submitDeferred();
    }
}
