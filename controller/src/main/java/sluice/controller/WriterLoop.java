package sluice.controller;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import sluice.api.ClusterStopping;
import sluice.api.Turnstile;
import sluice.controller.writer.Input;
import sluice.controller.writer.Writer;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.job.JobId;
import sluice.model.node.NodeReport;
import sluice.model.node.Observation;
import sluice.model.user.Caller;

/**
 * The writer's thread. A batch is whatever gathered while the previous one was committed, so a lone request waits for no
 * timer and a crowd shares one sync. With nothing due, the thread sleeps until an input comes.
 */
final class WriterLoop implements AutoCloseable {
    private static final int MAX_BATCH = 2_000;
    /** So many still share a sync, and are decided in a few hundredths of a second. */
    static final int MAX_REQUESTS_PER_USER = 256;
    /** Waits are measured on a steady clock and alarms on the wall's, which can jump. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(10);

    private final Writer writer;
    private final InstantSource clock;
    /** Bounded by its sources: a user has only so many requests here, and a step one report a node. */
    private final BlockingQueue<Optional<Input>> inbox = new LinkedBlockingQueue<>();

    private final Set<CompletableFuture<?>> unanswered = ConcurrentHashMap.newKeySet();
    private final Turnstile turns = new Turnstile(MAX_REQUESTS_PER_USER);
    private final Thread thread;
    private volatile boolean closed;

    WriterLoop(Writer writer, InstantSource clock) {
        this.writer = writer;
        this.clock = clock;
        thread = Thread.ofPlatform().name("writer").unstarted(this::run);
    }

    /** The store keeps microseconds, and memory must agree with it. */
    static Instant now(InstantSource clock) {
        return clock.instant().truncatedTo(ChronoUnit.MICROS);
    }

    void start() {
        thread.start();
    }

    void report(NodeReport report) {
        inbox.add(Optional.of(new Input.Report(report)));
    }

    void observe(Observation observation) {
        inbox.add(Optional.of(new Input.Observed(observation)));
    }

    Reply call(String requestId, Caller caller, Command<?> command) {
        return turns.pass(caller.user().uid(), () -> enqueueAndAwait(requestId, caller, command));
    }

    private Reply enqueueAndAwait(String requestId, Caller caller, Command<?> command) {
        var request = new Input.Request(requestId, caller, command, new CompletableFuture<>());
        return await(request, request.answer());
    }

    int purge(List<JobId> ids, Instant endedBefore) {
        var purge = new Input.Purge(ids, endedBefore, new CompletableFuture<>());
        return await(purge, purge.answer());
    }

    @SuppressWarnings("UndefinedEquals") // By identity.
    private <T> T await(Input input, CompletableFuture<T> answer) {
        unanswered.add(answer);
        try {
            if (closed) throw new ClusterStopping();
            inbox.add(Optional.of(input));
            return answer.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        } finally {
            unanswered.remove(answer);
        }
    }

    @Override
    public void close() {
        closed = true;
        inbox.add(Optional.empty());
        try {
            thread.join();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        unanswered.forEach(answer -> answer.completeExceptionally(new ClusterStopping()));
    }

    private void run() {
        var taken = new ArrayList<Optional<Input>>();
        try {
            while (!closed) {
                Optional<Input> first = awaitInput();
                taken.add(first);
                inbox.drainTo(taken, MAX_BATCH);
                writer.process(taken.stream().flatMap(Optional::stream).toList(), now(clock));
                taken.clear();
                // Each failure costs a load of the whole state, so callers must not set the pace.
                if (writer.needsRest()) Thread.sleep(Writer.RETRY_PAUSE);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error fatal) {
            // A daemon without its writer would accept callers and never answer. All that was acknowledged is on disk.
            System.getLogger(WriterLoop.class.getName()).log(System.Logger.Level.ERROR, "The writer has failed", fatal);
            Runtime.getRuntime().halt(70);
        }
    }

    private Optional<Input> awaitInput() throws InterruptedException {
        Instant due = writer.nextDue();
        if (due == null) return inbox.take();
        Instant now = clock.instant();
        Duration wait =
                due.isAfter(now.plus(MAX_WAIT)) ? MAX_WAIT : Duration.between(now, due.isAfter(now) ? due : now);
        return Objects.requireNonNullElse(inbox.poll(wait.toNanos(), TimeUnit.NANOSECONDS), Optional.empty());
    }
}
