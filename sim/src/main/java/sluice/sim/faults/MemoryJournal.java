package sluice.sim.faults;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.command.Reply;
import sluice.model.event.Entries;
import sluice.model.event.Entry;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.feed.Bulletin;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.node.NodeStatus;
import sluice.model.query.Outcome;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.store.Journal;
import sluice.store.StoreException;

/** A store whose next commit can be made to fail or crash, before or after it takes effect, and which may then stay away. */
final class MemoryJournal implements Journal {
    enum Fault {
        NONE,
        FAIL_BEFORE,
        FAIL_AFTER,
        CRASH_BEFORE,
        CRASH_AFTER
    }

    private final Map<JobId, List<Job>> attempts = new TreeMap<>();
    private final Map<JobId, Job> live = new TreeMap<>();
    private final Map<StepKey, Step> steps = new LinkedHashMap<>();
    private final Map<String, NodeStatus> nodes = new TreeMap<>();
    private final Map<String, Entry> entries = new TreeMap<>();
    private final Map<String, Reply> replies = new HashMap<>();
    private final List<Runnable> undo = new ArrayList<>();
    private final List<Event> written = new ArrayList<>();
    private final Consumer<List<Event>> auditor;
    private Fault fault = Fault.NONE;
    private int loadsToFail;
    private int failures;
    private long lastChange;

    /** The auditor sees every transaction that takes effect, whether or not the controller learns that it did. */
    MemoryJournal(Consumer<List<Event>> auditor) {
        this.auditor = auditor;
    }

    /** Each id's attempts, in order. */
    Map<JobId, List<Job>> attempts() {
        return attempts;
    }

    Stream<Job> latest() {
        return attempts.values().stream().map(List::getLast);
    }

    Collection<Job> live() {
        return live.values();
    }

    @Nullable
    Step step(StepKey key) {
        return steps.get(key);
    }

    Collection<NodeStatus> nodes() {
        return nodes.values();
    }

    void strikeNextCommit(Fault next, int thenLoads) {
        fault = next;
        loadsToFail = thenLoads;
    }

    int failures() {
        return failures;
    }

    /** A controller does not start without its store. */
    void comeBack() {
        loadsToFail = 0;
    }

    @Override
    public SavedState load() {
        rollBack();
        if (fault == Fault.NONE && loadsToFail > 0) {
            loadsToFail--;
            throw failure("simulated outage");
        }
        return new SavedState(
                List.copyOf(live.values()),
                steps.values().stream().filter(step -> step.ending() == null).toList(),
                List.copyOf(nodes.values()),
                null,
                List.copyOf(entries.values()),
                attempts.keySet().stream().mapToInt(JobId::value).max().orElse(0));
    }

    @Override
    public void write(List<Event> events) {
        written.addAll(events);
        for (Event event : events) {
            switch (event) {
                case Event.JobChanged(Job job) -> {
                    var all = new ArrayList<>(attempts.getOrDefault(job.id(), List.of()));
                    all.removeIf(attempt -> attempt.restarts() == job.restarts());
                    all.add(job);
                    set(attempts, job.id(), all);
                    set(live, job.id(), job.hasEnded() ? null : job);
                }
                case Event.StepChanged(Step step) -> set(steps, step.key(), step);
                case Event.NodeChanged(NodeStatus node) -> set(nodes, node.name(), node);
                case Event.EntrySaved(Entry entry) -> set(entries, Entries.pathOf(entry), entry);
                case Event.EntryDeleted(Entry entry) -> set(entries, Entries.pathOf(entry), null);
                case Event.BlobAdded _,
                        Event.ContactChanged _,
                        Event.Configured _,
                        Event.PowerOrdered _,
                        Event.PartitionsChanged _ -> {}
            }
        }
    }

    @Override
    public long lastChange() {
        return lastChange;
    }

    @Override
    public void announce(Bulletin bulletin) {
        if (bulletin.before() != lastChange) throw new AssertionError(bulletin + " follows change " + lastChange);
        lastChange = bulletin.last();
        undo.add(() -> lastChange = bulletin.before());
    }

    @Override
    public void remember(String requestId, Reply reply, Instant now) {
        set(replies, requestId, reply);
    }

    @Override
    public void commit() {
        Fault now = fault;
        fault = Fault.NONE;
        if (now == Fault.FAIL_BEFORE || now == Fault.CRASH_BEFORE) rollBack();
        if (!written.isEmpty()) auditor.accept(written);
        written.clear();
        undo.clear();
        switch (now) {
            case NONE -> {}
            case FAIL_BEFORE, FAIL_AFTER -> throw failure("simulated failure");
            case CRASH_BEFORE, CRASH_AFTER -> throw new Crash();
        }
    }

    @Override
    public Optional<Reply> replyTo(String requestId) {
        return Optional.ofNullable(replies.get(requestId));
    }

    @Override
    public List<Job> ended(JobRef ref) {
        return latest().filter(Job::hasEnded).filter(ref::matches).toList();
    }

    @Override
    public Outcome outcome(JobRef ref) {
        return ended(ref).stream().map(Outcome::of).reduce(Outcome.NOTHING, Outcome::plus);
    }

    private StoreException failure(String message) {
        failures++;
        return new StoreException(message, null);
    }

    private void rollBack() {
        undo.reversed().forEach(Runnable::run);
        undo.clear();
        written.clear();
    }

    private <K, V> void set(Map<K, V> table, K key, @Nullable V value) {
        V old = value == null ? table.remove(key) : table.put(key, value);
        undo.add(() -> table.compute(key, (_, _) -> old));
    }
}
