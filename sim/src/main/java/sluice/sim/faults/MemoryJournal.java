package sluice.sim.faults;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import sluice.model.command.Reply;
import sluice.model.event.Entries;
import sluice.model.event.Entry;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.node.NodeStatus;
import sluice.model.query.Outcome;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.store.Journal;
import sluice.store.StoreException;

/** A store whose next commit can be made to fail or crash, before or after it takes effect. */
final class MemoryJournal implements Journal {
    enum Fault {
        NONE,
        FAIL_BEFORE,
        FAIL_AFTER,
        CRASH_BEFORE,
        CRASH_AFTER
    }

    /** Everything that is stored. The jobs are each id's attempts, in order. */
    record Contents(
            Map<JobId, List<Job>> jobs,
            Map<StepKey, Step> steps,
            Map<String, NodeStatus> nodes,
            Map<String, Entry> entries,
            Map<String, Reply> replies) {
        Contents copy() {
            return new Contents(
                    new TreeMap<>(jobs),
                    new LinkedHashMap<>(steps),
                    new TreeMap<>(nodes),
                    new TreeMap<>(entries),
                    new HashMap<>(replies));
        }

        Stream<Job> latest() {
            return jobs.values().stream().map(List::getLast);
        }
    }

    private Contents committed = new Contents(Map.of(), Map.of(), Map.of(), Map.of(), Map.of());
    private Contents working = committed.copy();
    private Fault fault = Fault.NONE;

    Contents committed() {
        return committed;
    }

    void strikeNextCommit(Fault next) {
        fault = next;
    }

    @Override
    public SavedState load() {
        working = committed.copy();
        return new SavedState(
                committed.latest().filter(job -> !job.hasEnded()).toList(),
                committed.steps().values().stream()
                        .filter(step -> step.ending() == null)
                        .toList(),
                List.copyOf(committed.nodes().values()),
                null,
                List.copyOf(committed.entries().values()),
                committed.jobs().keySet().stream().mapToInt(JobId::value).max().orElse(0));
    }

    @Override
    public void write(List<Event> events) {
        for (Event event : events) {
            switch (event) {
                case Event.JobChanged(Job job) -> {
                    var attempts = new ArrayList<>(working.jobs().getOrDefault(job.id(), List.of()));
                    attempts.removeIf(attempt -> attempt.restarts() == job.restarts());
                    attempts.add(job);
                    working.jobs().put(job.id(), attempts);
                }
                case Event.StepChanged(Step step) -> working.steps().put(step.key(), step);
                case Event.NodeChanged(NodeStatus node) -> working.nodes().put(node.name(), node);
                case Event.EntrySaved(Entry entry) -> working.entries().put(Entries.pathOf(entry), entry);
                case Event.EntryDeleted(Entry entry) -> working.entries().remove(Entries.pathOf(entry));
                case Event.BlobAdded _,
                        Event.ContactChanged _,
                        Event.Configured _,
                        Event.PowerOrdered _,
                        Event.PartitionsChanged _ -> {}
            }
        }
    }

    @Override
    public void remember(String requestId, Reply reply, Instant now) {
        working.replies().put(requestId, reply);
    }

    @Override
    public void commit() {
        Fault now = fault;
        fault = Fault.NONE;
        if (now != Fault.FAIL_BEFORE && now != Fault.CRASH_BEFORE) committed = working.copy();
        switch (now) {
            case NONE -> {}
            case FAIL_BEFORE, FAIL_AFTER -> throw new StoreException("simulated failure", null);
            case CRASH_BEFORE, CRASH_AFTER -> throw new Crash();
        }
    }

    @Override
    public Optional<Reply> replyTo(String requestId) {
        return Optional.ofNullable(working.replies().get(requestId));
    }

    @Override
    public List<Job> ended(JobRef ref) {
        return working.latest().filter(Job::hasEnded).filter(ref::matches).toList();
    }

    @Override
    public Outcome outcome(JobRef ref) {
        return ended(ref).stream().map(Outcome::of).reduce(Outcome.NOTHING, Outcome::plus);
    }
}
