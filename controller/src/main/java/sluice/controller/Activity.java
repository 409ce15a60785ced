package sluice.controller;

import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import sluice.api.Statistics;
import sluice.api.Statistics.Requests;
import sluice.api.Statistics.Series;
import sluice.controller.writer.Writer;
import sluice.core.state.Snapshot;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.user.User;

/** Counts for sdiag, in memory only. Any thread may use it. */
final class Activity implements Writer.Stopwatch {
    /** Further users are counted by type only. */
    private static final int MAX_USERS = 10_000;

    private final InstantSource clock;
    private final AtomicInteger activeRequests = new AtomicInteger();
    private final Map<RequestType, Requests> byType = new EnumMap<>(RequestType.class);
    private final Map<Integer, Requests> byUser = new HashMap<>();
    private Day day;

    /** What begins anew at midnight. */
    private static final class Day {
        final Instant since;
        long submitted;
        long started;
        long completed;
        long cancelled;
        long failed;
        Series cycles = Series.NONE;
        Series plans = Series.NONE;
        Series commits = Series.NONE;

        Day(Instant since) {
            this.since = since;
        }
    }

    Activity(InstantSource clock) {
        this.clock = clock;
        day = new Day(clock.instant());
    }

    <T> T request(RequestType type, User user, Supplier<T> work) {
        long began = nanos();
        activeRequests.incrementAndGet();
        try {
            return work.get();
        } finally {
            activeRequests.decrementAndGet();
            requested(type, user, (nanos() - began) / 1_000);
        }
    }

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public synchronized void batch(int inputs, long schedulingNanos, long committingNanos) {
        Day today = today();
        Instant now = clock.instant();
        today.cycles = today.cycles.plus(schedulingNanos / 1_000, 0, now);
        today.commits = today.commits.plus(committingNanos / 1_000, inputs, now);
    }

    synchronized void planned(int jobs, long micros) {
        Day today = today();
        today.plans = today.plans.plus(micros, jobs, clock.instant());
    }

    synchronized void committed(Snapshot before, List<Event> events) {
        Day today = today();
        Map<JobId, Job> latest = new HashMap<>();
        for (Event event : events) {
            if (!(event instanceof Event.JobChanged(Job job))) continue;
            Job old = latest.put(job.id(), job);
            if (old == null) old = before.job(job.id());
            boolean isNew = old == null && !before.issued(job.id());
            // A new record of an array is one of its tasks, which were counted with it.
            if (isNew && (job.array() == null || job.id().equals(job.family()))) today.submitted += job.count();
            if (job.run() != null && (isNew || (old != null && old.run() == null))) today.started++;
            if (job.hasEnded() && (isNew || (old != null && !old.hasEnded()))) ended(today, job);
        }
    }

    /** It goes through every job of {@code cluster}, but keeps nobody waiting for that. */
    Statistics read(Snapshot cluster) {
        long pending = 0;
        long running = 0;
        for (Job job : cluster.jobs()) {
            if (job.run() == null) pending += job.count();
            else running++;
        }
        synchronized (this) {
            Day today = today();
            return new Statistics(
                    clock.instant(),
                    today.since,
                    activeRequests.get(),
                    new Statistics.Jobs(
                            today.submitted,
                            today.started,
                            today.completed,
                            today.cancelled,
                            today.failed,
                            pending,
                            running),
                    today.cycles,
                    today.plans,
                    today.commits,
                    List.copyOf(byType.values()),
                    List.copyOf(byUser.values()));
        }
    }

    synchronized void reset() {
        day = new Day(clock.instant());
        byType.clear();
        byUser.clear();
    }

    @SuppressWarnings("EnumOrdinal") // The number only sorts a listing.
    private synchronized void requested(RequestType type, User user, long micros) {
        byType.merge(type, new Requests("REQUEST_" + type, type.ordinal() + 1, 1, micros), Requests::plus);
        if (byUser.size() < MAX_USERS || byUser.containsKey(user.uid()))
            byUser.merge(user.uid(), new Requests(user.name(), user.uid(), 1, micros), Requests::plus);
    }

    /** As in Slurm, a job whose script exits with an error has completed: "failed" is for the cluster's own failures. */
    private static void ended(Day today, Job job) {
        switch (job.state()) {
            case CANCELLED -> today.cancelled += job.count();
            case NODE_FAIL, BOOT_FAIL -> today.failed += job.count();
            case COMPLETED, FAILED, TIMEOUT, OUT_OF_MEMORY -> today.completed += job.count();
            default -> {}
        }
    }

    private Day today() {
        Instant midnight = clock.instant().truncatedTo(ChronoUnit.DAYS);
        if (day.since.isBefore(midnight)) day = new Day(midnight);
        return day;
    }
}
