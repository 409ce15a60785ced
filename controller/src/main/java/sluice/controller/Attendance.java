package sluice.controller;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.Work;
import sluice.model.step.Step;
import sluice.model.user.Caller;

/**
 * Ends the work of an srun or salloc that died unseen, as it does when it dies while the daemon is down. Such a command
 * holds a lease while it is connected, and its work is abandoned once it has held none for {@link #GRACE}.
 */
final class Attendance {
    static final Duration GRACE = Duration.ofSeconds(30);

    private final Map<JobRef, Integer> leases = new HashMap<>();
    private final Map<JobRef, Charge> charges = new HashMap<>();
    private boolean chargedSinceSweep;

    /** Work that needs a command, and since when it has been seen without one. */
    private static final class Charge {
        final Caller owner;
        final JobRef family;

        @Nullable
        Instant unattendedSince;

        Charge(Job job) {
            owner = new Caller(job.owner(), false);
            family = JobRef.of(job.family());
        }
    }

    record Overdue(JobRef work, Caller owner) {}

    synchronized Cluster.Registration lease(JobRef work) {
        leases.merge(work, 1, Integer::sum);
        var released = new AtomicBoolean();
        return () -> {
            if (released.compareAndSet(false, true)) release(work);
        };
    }

    synchronized void track(Job job) {
        if (!(job.spec().work() instanceof Work.Interactive work) || !work.attended()) return;
        if (job.ending() != null) charges.remove(JobRef.of(job.id()));
        else charge(JobRef.of(job.id()), job);
    }

    /** {@code job} is null once it has ended. */
    synchronized void track(Step step, @Nullable Job job) {
        if (step.spec() == null) return;
        if (job == null || step.ending() != null) charges.remove(JobRef.of(step.key()));
        else charge(JobRef.of(step.key()), job);
    }

    /** Lets an idle daemon sleep until there is something to sweep. False if it was interrupted. */
    synchronized boolean awaitCharge() {
        try {
            // Even one that is gone again counts, or every short srun would wake the caller.
            while (charges.isEmpty() && !chargedSinceSweep) wait();
            chargedSinceSweep = false;
            return true;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** To be called now and then. */
    synchronized List<Overdue> sweep(Instant now, Duration extraGrace) {
        var overdue = new ArrayList<Overdue>();
        charges.forEach((work, charge) -> {
            Instant since = charge.unattendedSince;
            if (leases.containsKey(work) || (work.step() == null && leases.containsKey(charge.family)))
                charge.unattendedSince = null;
            else if (since == null) charge.unattendedSince = now;
            else if (!since.plus(GRACE).plus(extraGrace).isAfter(now)) overdue.add(new Overdue(work, charge.owner));
        });
        return overdue;
    }

    private void charge(JobRef work, Job job) {
        charges.computeIfAbsent(work, _ -> new Charge(job));
        chargedSinceSweep = true;
        notifyAll();
    }

    private synchronized void release(JobRef work) {
        leases.computeIfPresent(work, (_, count) -> count == 1 ? null : count - 1);
    }
}
