package sluice.client;

import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A job's id, with the futures and streams that were made through it. It keeps nothing of the job's own. */
final class Handle implements JobHandle {
    private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(10);
    private static final String ALREADY_DONE = "ALREADY_DONE";

    private final Connection connection;
    private final String id;
    private final List<String> warnings;
    private final Holdings holdings = new Holdings();

    Handle(Connection connection, String id, List<String> warnings) {
        this.connection = connection;
        this.id = id;
        this.warnings = warnings;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public List<String> warnings() {
        return warnings;
    }

    @Override
    public JobStatus status() {
        checkOpen();
        return connection.look(id).status();
    }

    @Override
    public JobDetails details() {
        return Report.details(connection.rest.get(pathOfOneJob()));
    }

    @Override
    public JobUsage usage() {
        return Report.usage(connection.rest.get(pathOfOneJob()));
    }

    @Override
    public CompletableFuture<JobStatus> whenEnded() {
        return await(Status::ended, null);
    }

    @Override
    public CompletableFuture<JobStatus> whenEnded(Duration timeout) {
        return await(Status::ended, Objects.requireNonNull(timeout, "timeout"));
    }

    @Override
    public CompletableFuture<JobStatus> when(JobState state, Duration timeout) {
        Objects.requireNonNull(state, "state");
        return await(status -> status.hasReached(state), Objects.requireNonNull(timeout, "timeout"));
    }

    @Override
    public CompletableFuture<JobStatus> whenChanged(JobState from, Duration timeout) {
        Objects.requireNonNull(from, "from");
        return await(status -> status.state() != from, Objects.requireNonNull(timeout, "timeout"));
    }

    @Override
    public InputStream output() {
        return follow("stdout");
    }

    @Override
    public InputStream errorOutput() {
        return follow("stderr");
    }

    @Override
    public void cancel() {
        Duration usual = connection.rest.timeout();
        try {
            act("cancel", usual.compareTo(CANCEL_PATIENCE) < 0 ? usual : CANCEL_PATIENCE);
        } catch (SluiceException refusal) {
            if (!refusal.code().equals(ALREADY_DONE)) throw refusal;
        }
    }

    @Override
    public void hold() {
        act("hold", connection.rest.timeout());
    }

    @Override
    public void release() {
        act("release", connection.rest.timeout());
    }

    @Override
    public void requeue() {
        act("requeue", connection.rest.timeout());
    }

    @Override
    public JobHandle task(int index) {
        checkOpen();
        return connection.open(id + "_" + index);
    }

    @Override
    public @Nullable Object userContext() {
        return connection.contexts.get(id);
    }

    @Override
    public @Nullable Object setUserContext(@Nullable Object context) {
        return connection.contexts.replace(id, context);
    }

    @Override
    public void close() {
        holdings.close();
    }

    @Override
    public String toString() {
        return "job " + id;
    }

    /** The user's future is a second one, so that their callbacks run on the pool, whoever ends the wait. */
    @SuppressWarnings("FutureReturnValueIgnored") // These stages only pass an outcome on.
    private CompletableFuture<JobStatus> await(Predicate<Status> goal, @Nullable Duration timeout) {
        checkOpen();
        var waiter = new Waiter(id, goal);
        var future = new CompletableFuture<JobStatus>();
        Runnable giveUp = () -> waiter.outcome.cancel(false);
        hold(waiter, giveUp);
        waiter.outcome.whenCompleteAsync(
                (status, failure) -> {
                    letGo(waiter);
                    if (failure == null) future.complete(status);
                    else future.completeExceptionally(failure);
                },
                Threads.POOL);
        future.whenComplete((status, failure) -> giveUp.run());
        if (timeout != null) waiter.outcome.orTimeout(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        connection.tracker.add(waiter);
        return future;
    }

    private InputStream follow(String stream) {
        var output = new Output(
                connection.rest,
                pathOfOneJob() + "/output?stream=" + stream,
                () -> connection.look(id).status().restarts(),
                this::letGo);
        hold(output, output::close);
        return output;
    }

    private void act(String verb, Duration patience) {
        checkOpen();
        connection.rest.post(path() + "/" + verb, Map.of(), Connection.newKey(), connection.tracker.catchUp(patience));
    }

    /** To the server, an array's id would here mean whichever task has inherited it. */
    private String pathOfOneJob() {
        checkOpen();
        if (!connection.look(id).whole()) return path();
        throw new IllegalStateException(
                "Job " + id + " has several parts. Ask one, such as task(1) of an array, or open(\"" + id + "+0\").");
    }

    private String path() {
        return "/jobs/" + Look.encoded(id);
    }

    private void hold(Object held, Runnable ending) {
        holdings.add(held, ending);
        connection.holdings.add(held, ending);
    }

    private void letGo(Object held) {
        holdings.remove(held);
        connection.holdings.remove(held);
    }

    private void checkOpen() {
        holdings.checkOpen();
        connection.holdings.checkOpen();
    }
}
