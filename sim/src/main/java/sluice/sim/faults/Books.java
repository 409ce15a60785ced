package sluice.sim.faults;

import static sluice.sim.faults.Violation.require;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import sluice.core.accounts.Tally;
import sluice.core.accounts.Terms;
import sluice.core.state.Snapshot;
import sluice.model.account.Amounts;
import sluice.model.account.Consumption;
import sluice.model.account.Holder;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Phase;
import sluice.model.job.Run;

/** Accounting adds up: the counters equal a recount, no limit is passed, and usage equals the time that attempts ran. */
final class Books {
    private final Set<Holder> everCounted = new HashSet<>();

    /** By user: the CPU-seconds that jobs had spent on nodes which they then gave up, and which their records lack. */
    private final Map<String, Double> givenUp = new HashMap<>();

    private static final class Count {
        long submitted;
        long jobs;
        long cpus;
        final Set<String> nodes = new HashSet<>();
    }

    void changed(Job old, Job job, Instant now) {
        Run run = job.run();
        if (run == null) return;
        require(!run.suspendedFor().isNegative(), "job %s was suspended for %s", job.id(), run.suspendedFor());
        if (job.ending() != null)
            require(secondsRun(job, now) >= 0, "job %s ended before it had begun: %s", job.id(), job.phase());
        if (old.run() == null || old.nodes().size() == job.nodes().size()) return;
        givenUp.merge(job.owner().name(), (old.size().cpus() - job.size().cpus()) * secondsRun(job, now), Double::sum);
    }

    /** Limits bind a job as it starts. A QOS may free others from them, so only the last start is judged. */
    void checkCounters(Snapshot cluster, List<JobId> started) {
        Map<Holder, Count> counts = new HashMap<>();
        for (Job job : cluster.jobs()) {
            var holders = new HashSet<Holder>();
            for (String partition : job.run() == null ? job.spec().partitions() : List.of(job.partition()))
                holders.addAll(cluster.ledger().terms(job, partition).counted());
            for (Holder holder : holders) {
                Count count = counts.computeIfAbsent(holder, _ -> new Count());
                if (job.ending() == null) count.submitted += job.count();
                if (job.run() == null) continue;
                count.jobs++;
                count.cpus += job.size().cpus();
                count.nodes.addAll(job.nodes());
            }
        }
        everCounted.addAll(counts.keySet());
        for (Holder holder : everCounted) {
            Count count = counts.computeIfAbsent(holder, _ -> new Count());
            Tally tally = cluster.ledger().tally(holder);
            boolean agree = tally.submitted() == count.submitted
                    && tally.held().get(Amounts.JOBS) == count.jobs
                    && tally.held().get(Amounts.CPU) == count.cpus
                    && tally.nodeCount() == count.nodes.size();
            require(agree, "the counters of %s differ from a recount: %s", holder, tally);
        }
        Job last = started.isEmpty() ? null : cluster.job(started.getLast());
        if (last == null || last.run() == null) return;
        for (Terms.Bound bound : cluster.ledger().terms(last, last.partition()).bounds())
            check(bound, Objects.requireNonNull(counts.get(bound.holder())));
    }

    /** On a site whose usage does not decay. */
    void checkUsage(Snapshot cluster, MemoryJournal stored, Instant now) {
        Map<String, Double> ran = new HashMap<>(givenUp);
        stored.attempts().values().stream()
                .flatMap(List::stream)
                .forEach(job -> ran.merge(job.owner().name(), job.size().cpus() * secondsRun(job, now), Double::sum));
        Map<String, Double> charged = new HashMap<>();
        for (Consumption each : cluster.registry().all(Consumption.class)) {
            if (each.holder().kind() == Holder.Kind.ASSOCIATION)
                charged.merge(
                        each.holder().member(), each.usedAt(now, Duration.ZERO).get(Amounts.CPU), Double::sum);
        }
        for (String user : Site.USERS) {
            double due = ran.getOrDefault(user, 0.0);
            double paid = charged.getOrDefault(user, 0.0);
            require(
                    Math.abs(due - paid) < 0.01,
                    "%s was charged %s CPU-seconds, for attempts that ran %s",
                    user,
                    paid,
                    due);
        }
    }

    private static void check(Terms.Bound bound, Count count) {
        long inUse = switch (bound.cap().limit().measure()) {
            case JOBS -> count.jobs;
            case TRES -> bound.cap().tres().equals(Amounts.CPU) ? count.cpus : count.nodes.size();
            default -> 0;
        };
        require(inUse <= bound.cap().value(), "%s is passed, with %d", bound, inUse);
    }

    private static double secondsRun(Job job, Instant now) {
        Run run = job.run();
        if (run == null || run.configuring()) return 0;
        Ending ending = job.ending();
        Instant until = job.phase() instanceof Phase.Suspended suspended
                ? suspended.since()
                : ending == null ? now : ending.at();
        return Duration.between(run.started(), until).minus(run.suspendedFor()).toMillis() / 1000.0;
    }
}
