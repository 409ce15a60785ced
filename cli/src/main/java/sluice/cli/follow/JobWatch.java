package sluice.cli.follow;

import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Mailbox;
import sluice.model.dependency.Condition;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.job.Reason;

/** Lets a command sleep until a job changes, and tells it when one cannot start however long it sleeps. */
public final class JobWatch implements AutoCloseable {
    /** How many ancestors are searched for one that can never start. */
    private static final int MAX_ANCESTORS = 1000;

    /** Waiting cures none of these; only a change to the job or its partition does. */
    private static final Set<Reason> HOPELESS = EnumSet.of(
            Reason.DEPENDENCY_NEVER_SATISFIED,
            Reason.PARTITION_TIME_LIMIT,
            Reason.PARTITION_NODE_LIMIT,
            Reason.PARTITION_CONFIG);

    private final Cluster cluster;
    private final Mailbox events;
    private final Map<JobId, Cluster.Registration> watched = new HashMap<>();
    private final AtomicBoolean changed = new AtomicBoolean(true);

    /** From here on the command outlasts a restart of the daemon. */
    JobWatch(Context context) {
        cluster = context.cluster();
        events = Mailbox.of(context.terminal());
        context.terminal().remember("following", "");
        context.terminal().flush();
    }

    /** Reads operands that are lists of what {@link #known} reads. */
    public static List<JobRef> allKnown(Cluster cluster, List<String> operands) {
        return operands.stream()
                .flatMap(list -> JobRef.splitList(list).stream())
                .map(text -> known(cluster, text))
                .distinct()
                .toList();
    }

    /** Reads an operand, which names a job or some of its tasks. */
    public static JobRef known(Cluster cluster, String text) {
        JobRef ref = JobRef.parse(text);
        if (ref.step() != null) throw Exit.error(1, ref + " is a step. Name its job, as in " + ref.id() + ".");
        boolean whole = ref.tasks() == null && ref.hetOffset() == null;
        if (whole
                ? cluster.job(ref.id()).isEmpty()
                : cluster.live(List.of(ref)).isEmpty()
                        && cluster.find(List.of(ref)).isEmpty()) {
            throw Exit.error(1, "There is no job " + ref + ". sacct lists the jobs.");
        }
        return ref;
    }

    /** Call this before reading the job, so that no change is missed. */
    void add(JobId job) {
        watched.computeIfAbsent(
                job,
                _ -> cluster.watch(job, () -> {
                    changed.set(true);
                    events.wake();
                }));
    }

    /** Whether any job changed since the last call. */
    boolean takeChange() {
        return changed.getAndSet(false);
    }

    void await() {
        events.next();
    }

    void await(Duration atMost) {
        events.next(atMost);
    }

    /** Why none of these records can ever start, if that is so. It watches the jobs that they depend on. */
    Optional<String> deadEnd(List<JobView> live) {
        return deadEnd(live, new HashMap<>());
    }

    private Optional<String> deadEnd(List<JobView> live, Map<JobRef, Optional<String>> ancestors) {
        Optional<String> cause = Optional.empty();
        for (JobView view : live) {
            cause = deadEnd(view, ancestors);
            if (cause.isEmpty()) break;
        }
        return cause;
    }

    private Optional<String> deadEnd(JobView view, Map<JobRef, Optional<String>> ancestors) {
        Job job = view.job();
        if (job.state() != JobState.PENDING) return Optional.empty();
        if (HOPELESS.contains(view.reason()))
            return Optional.of("job " + job.displayId() + " waits for the reason "
                    + view.reason().text());
        Optional<String> cause = Optional.empty();
        for (Condition condition : job.dependency().conditions()) {
            if (condition.failed()) continue;
            cause = deadEnd(condition.parent(), ancestors);
            // One dead parent decides if all are needed, and one live parent if any will do.
            if (cause.isEmpty() == job.dependency().anyOf()) break;
        }
        return cause;
    }

    private Optional<String> deadEnd(@Nullable JobRef parent, Map<JobRef, Optional<String>> ancestors) {
        if (parent == null || ancestors.size() >= MAX_ANCESTORS) return Optional.empty();
        Optional<String> known = ancestors.putIfAbsent(parent, Optional.empty());
        if (known != null) return known;
        add(parent.id());
        Optional<String> cause = deadEnd(cluster.live(List.of(parent)), ancestors);
        ancestors.put(parent, cause);
        return cause;
    }

    static String neverStarts(JobRef ref, String cause) {
        return "Job " + ref + " can never start: " + cause + ". Change that with scontrol update, or use scancel.";
    }

    /** Stops watching the jobs so far; others may be added afterwards. */
    @Override
    public void close() {
        watched.values().forEach(Cluster.Registration::close);
        watched.clear();
    }
}
