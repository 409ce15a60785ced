package sluice.client;

import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One future's view of its job: a look, and then the events that followed it. The tracker's thread owns it. */
final class Waiter {
    final String id;

    /** It has none of the user's callbacks, so any thread may complete it. */
    final CompletableFuture<Status> outcome = new CompletableFuture<>();

    /** Done once no later change can pass it by: it has had its first look, or waits no more. */
    final CompletableFuture<Void> ready = new CompletableFuture<>();

    private final Predicate<Status> goal;
    private @Nullable Status status;
    private boolean whole;
    private long lookedAt;

    Waiter(String id, Predicate<Status> goal) {
        this.id = id;
        this.goal = goal;
    }

    void see(Look.Sight sight, long sequence) {
        whole = sight.whole();
        lookedAt = sequence;
        judge(sight.status());
        ready.complete(null);
    }

    /** An event of this job, or of a task of this array. Returns false if only a new look can tell what it means. */
    boolean hear(long sequence, Status change, boolean allEnded) {
        if (status == null || sequence <= lookedAt) return true;
        if (whole) {
            if (change.hasRun()) judge(Status.running(id));
            return !allEnded;
        }
        if (!change.isBehind(status)) judge(change);
        return true;
    }

    private void judge(Status now) {
        status = now;
        if (goal.test(now)) outcome.complete(now);
        else if (now.ended()) outcome.completeExceptionally(new JobEndedException(now));
    }
}
