package sluice.fabric.mad;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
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
    private volatile int open;
    private boolean handling;

    public Batch(MadChannel channel) {
        this.channel = channel;
    }

    /** An answer goes to {@code onAnswer} whatever its status. */
    public void ask(Packet request, Consumer<Mad> onAnswer, Runnable onSilence) {
        deferred.add(() -> submit(request, onAnswer, onSilence));
        if (handling) return;
        submitDeferred();
        while (!deferred.isEmpty()) handleOutcomes();
    }

    /** Returns when everything has been handled. The batch can then be used again. */
    public void finish() {
        while (open > 0) handleOutcomes();
    }

    private void submitDeferred() {
        while (open < MAX_OPEN && !deferred.isEmpty()) deferred.remove().run();
    }

    @SuppressWarnings({"FutureReturnValueIgnored", "NonAtomicVolatileUpdate"}) // Only the owner writes the count.
    private void submit(Packet request, Consumer<Mad> onAnswer, Runnable onSilence) {
        open++;
        channel.request(request).whenComplete((answer, failure) -> {
            outcomes.add(() -> {
                open--;
                switch (failure) {
                    case null -> onAnswer.accept(answer);
                    case Unanswered _ -> onSilence.run();
                    default -> throw (RuntimeException) failure;
                }
            });
            if (outcomes.size() >= Math.min(WAKE_AFTER, open)) LockSupport.unpark(owner);
        });
    }

    private void handleOutcomes() {
        if (outcomes.size() < Math.min(WAKE_AFTER, open)) LockSupport.parkNanos(MAX_SLEEP_NANOS);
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
