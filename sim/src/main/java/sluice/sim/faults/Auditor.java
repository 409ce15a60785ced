package sluice.sim.faults;

import static sluice.sim.faults.Violation.require;

import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobState;
import sluice.model.job.Run;
import sluice.model.node.Contact;
import sluice.model.node.NodeStatus;
import sluice.model.step.Step;

/** Follows every transaction that takes effect, for what the final state no longer shows. */
final class Auditor {
    /** Of one job for one other. Faults can undo what an eviction was for, or requeue the preemptor, but not so often. */
    private static final int MAX_EVICTIONS = 10;

    private final Truth truth;
    private final Books books = new Books();
    private final Map<JobId, Job> jobs = new HashMap<>();
    private final Map<String, Contact.Reach> reaches = new HashMap<>();
    private final Set<String> down = new HashSet<>();
    private final Map<Happening, Long> counts = new EnumMap<>(Happening.class);
    private final List<JobId> started = new ArrayList<>();
    private final Map<String, Integer> evictions = new HashMap<>();
    private long fingerprint;

    Auditor(Truth truth) {
        this.truth = truth;
    }

    Books books() {
        return books;
    }

    void count(Happening happening, long times) {
        counts.merge(happening, times, Long::sum);
    }

    void beginBatch() {
        started.clear();
    }

    /** In this batch. */
    List<JobId> started() {
        return started;
    }

    Summary summary() {
        return new Summary(counts, fingerprint);
    }

    /** A state that was loaded has heard from no node. */
    void stateDropped() {
        reaches.values().removeIf(reach -> reach == Contact.Reach.RESPONDING);
    }

    void audit(List<Event> events, Instant now) {
        for (Event event : events) {
            switch (event) {
                case Event.JobChanged(Job job) -> changed(job, now);
                case Event.ContactChanged(String node, Contact contact) -> reaches.put(node, contact.reach());
                case Event.NodeChanged(NodeStatus node)
                when node.outage() != null && node.outage().down() -> down.add(node.name());
                case Event.NodeChanged(NodeStatus node) -> down.remove(node.name());
                case Event.StepChanged(Step step)
                when step.ending() != null && mayBeWrittenOff(step) -> truth.writtenOff(step.key());
                default -> {}
            }
        }
    }

    /** A cut that is shorter than the timeout may cost a job its result only if the job was cancelled, or its node set down. */
    private boolean mayBeWrittenOff(Step step) {
        String node = step.nodes().getFirst();
        var ending = Objects.requireNonNull(jobs.get(step.key().job())).ending();
        return switch (reaches.get(node)) {
            case RESPONDING -> false;
            case DEAD -> true;
            case SILENT -> down.contains(node) || (ending != null && ending.state() == JobState.CANCELLED);
            case null, default -> down.contains(node);
        };
    }

    private void changed(Job job, Instant now) {
        Job old = jobs.put(job.id(), job);
        fingerprint =
                31 * fingerprint + Objects.hash(job.id().value(), job.state().name(), job.nodes(), now);
        if (job.run() != null && job.ending() == null && (old == null || old.run() == null)) started.add(job.id());
        if (old != null) books.changed(old, job, now);
        if (old != null && job.restarts() > old.restarts()) count(Happening.REQUEUES, 1);
        if (old != null && job.awaitsCpus() && !old.awaitsCpus()) count(Happening.SUSPENSIONS, 1);
        if (job.state() == JobState.PREEMPTED) count(Happening.PREEMPTIONS, 1);
        if (old != null && old.run() != null && job.run() == null) requeued(job, old.run());
        if (job.hasEnded() && job.run() != null && job.spec().labels().reservation() != null)
            count(Happening.RESERVED_RUNS, 1);
    }

    private void requeued(Job job, Run run) {
        if (run.preempted() == null) return;
        String eviction = "job " + job.displayId() + " is evicted for job "
                + run.preempted().by();
        require(evictions.merge(eviction, 1, Integer::sum) <= MAX_EVICTIONS, eviction + " again and again");
    }
}
