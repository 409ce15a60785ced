package sluice.store.sql;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.model.array.IndexSet;
import sluice.model.blob.Blob;
import sluice.model.blob.BlobId;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.event.EditedPartitions;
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
import sluice.store.codec.Codec;

/**
 * Keeps only the last version of each job and step of a transaction, so a job that starts at once is written once.
 * Rows go out table by table, which lets a server take many in one round trip.
 */
public final class SqlJournal implements Journal {
    private static final Duration REPLIES_KEPT = Duration.ofDays(7);
    private static final int REPLIES_BETWEEN_PRUNES = 1_000;
    private static final Duration BETWEEN_KEYED_PRUNES = Duration.ofHours(1);

    private final Engine engine;
    private final Database database;
    private final JobRows rows;
    private final Map<BlobId, Blob> blobs = new LinkedHashMap<>();
    private final Map<String, Answer> answers = new LinkedHashMap<>();
    private final Unwritten<Attempt, Job> jobs = new Unwritten<>();
    private final Unwritten<StepKey, Step> steps = new Unwritten<>();
    /** Empty for one that was deleted. */
    private final Map<EntryName, Optional<Entry>> entries = new LinkedHashMap<>();

    private boolean inTransaction;
    private long repliesWritten;
    private Instant keyedPruneDue = Instant.MIN;

    private record Attempt(JobId id, int restarts) {}

    private record EntryName(String kind, String key) {
        static EntryName of(Entry entry) {
            return new EntryName(Entries.kindOf(entry), entry.key());
        }
    }

    private record Answer(Reply reply, Instant at) {}

    public SqlJournal(Engine engine, Database database) {
        this.engine = engine;
        this.database = database;
        rows = new JobRows(database);
    }

    @Override
    public SavedState load() {
        jobs.clear();
        steps.clear();
        entries.clear();
        blobs.clear();
        answers.clear();
        if (inTransaction) database.rollBack();
        inTransaction = false;
        return new SavedState(
                JobLoader.load(database),
                JobLoader.steps(database),
                database.records("SELECT record FROM node", NodeStatus.class),
                Singletons.read(database, Singletons.PARTITIONS, EditedPartitions.class)
                        .orElse(null),
                Entries.KINDS.stream()
                        .<Entry>flatMap(
                                kind -> database
                                        .records("SELECT record FROM entry WHERE kind = ?", kind, kind.getSimpleName())
                                        .stream())
                        .toList(),
                Singletons.lastJobId(database));
    }

    @Override
    public void write(List<Event> events) {
        for (Event event : events) {
            switch (event) {
                case Event.JobChanged(Job job) -> jobs.put(new Attempt(job.id(), job.restarts()), job);
                case Event.StepChanged(Step step) -> steps.put(step.key(), step);
                case Event.BlobAdded(Blob blob) -> blobs.put(blob.id(), blob);
                case Event.NodeChanged(NodeStatus node) ->
                    update(
                            "INSERT INTO node VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET record = excluded.record",
                            node.name(),
                            Codec.encode(node));
                case Event.PartitionsChanged(EditedPartitions partitions) ->
                    update(Singletons.SAVE, Singletons.PARTITIONS, Codec.encode(partitions));
                case Event.EntrySaved(Entry entry) -> entries.put(EntryName.of(entry), Optional.of(entry));
                case Event.EntryDeleted(Entry entry) -> entries.put(EntryName.of(entry), Optional.empty());
                case Event.ContactChanged _, Event.Configured _, Event.PowerOrdered _ -> {}
            }
        }
    }

    @Override
    public long lastChange() {
        return Bulletins.last(database);
    }

    @Override
    public void announce(Bulletin bulletin) {
        begin();
        Bulletins.append(database, bulletin);
    }

    @Override
    public void remember(String requestId, Reply reply, Instant now) {
        answers.put(requestId, new Answer(reply, now));
    }

    @Override
    public void commit() {
        flush();
        if (inTransaction) commitTransaction();
        else engine.confirmWriter(database);
        inTransaction = false;
    }

    private void commitTransaction() {
        try {
            database.update("COMMIT");
        } catch (StoreException failure) {
            engine.annulCommit(database, failure);
            throw failure;
        }
    }

    @Override
    public Optional<String> shortage() {
        return engine.shortage();
    }

    @Override
    public Optional<Reply> replyTo(String requestId) {
        Answer unwritten = answers.get(requestId);
        if (unwritten != null) return Optional.of(unwritten.reply());
        return database.records("SELECT reply FROM request WHERE id = ?", Reply.class, Keys.of(requestId)).stream()
                .findFirst();
    }

    @Override
    public List<Job> ended(JobRef ref) {
        return searchEnded(ref).jobs(database).stream().filter(ref::matches).toList();
    }

    @Override
    public Outcome outcome(JobRef ref) {
        // An array may have a million rows, so those of single tasks are judged by their columns alone.
        record Task(int index, boolean succeeded, long start) {}
        boolean whole = ref.tasks() == null && ref.hetOffset() == null;
        List<Task> tasks = !whole
                ? List.of()
                : searchEnded(ref)
                        .where("first_task = last_task")
                        .select(
                                database,
                                "first_task, state = 'COMPLETED', coalesce(started, ended)",
                                row -> new Task(row.getInt(1), row.getBoolean(2), row.getLong(3)));
        IndexSet failed = IndexSet.of(tasks.stream()
                .filter(task -> !task.succeeded())
                .mapToInt(Task::index)
                .toArray());
        var ofTasks = new Outcome(
                !failed.isEmpty(),
                Codec.instant(tasks.stream().mapToLong(Task::start).max().orElse(0)),
                IndexSet.of(tasks.stream()
                        .filter(Task::succeeded)
                        .mapToInt(Task::index)
                        .toArray()),
                failed);
        JobSearch others =
                whole ? searchEnded(ref).where("(first_task IS NULL OR first_task < last_task)") : searchEnded(ref);
        return others.jobs(database).stream()
                .filter(ref::matches)
                .map(Outcome::of)
                .reduce(ofTasks, Outcome::plus);
    }

    @Override
    public int purge(List<JobId> ids, Instant endedBefore) {
        flush();
        begin();
        return new Purging(database, endedBefore).delete(ids);
    }

    private JobSearch searchEnded(JobRef ref) {
        flush();
        return new JobSearch().matching(ref).latestOnly().where("+ended IS NOT NULL");
    }

    private void flush() {
        for (Blob blob : blobs.values())
            update(
                    "INSERT INTO content VALUES (?, ?) ON CONFLICT DO NOTHING",
                    blob.id().hash(),
                    blob.content().array());
        if (!blobs.isEmpty()) writeUses();
        blobs.clear();
        answers.forEach(this::writeAnswer);
        answers.clear();
        if (!jobs.isEmpty() || !steps.isEmpty()) begin();
        jobs.drain(rows::writeJob);
        steps.drain(rows::writeStep);
        entries.forEach(this::writeEntry);
        entries.clear();
    }

    /** Whoever submits content adds it, whether or not it is there. An array's later tasks need no rows of their own. */
    private void writeUses() {
        for (Job job : jobs.records()) {
            writeUse(job.script(), job.family().value());
            writeUse(job.environment(), job.family().value());
        }
        for (Step step : steps.records())
            writeUse(step.environment(), Purging.stepsOf(step.key().job()));
    }

    private void writeUse(@Nullable BlobId content, int user) {
        if (content != null && blobs.containsKey(content)) update(Purging.ADD_USE, Purging.key(content), user);
    }

    private void writeAnswer(String requestId, Answer answer) {
        update(
                "INSERT INTO request VALUES (?, ?, ?)",
                Keys.of(requestId),
                Codec.micros(answer.at()),
                Codec.encode(answer.reply()));
        if (requestId.startsWith(Command.KEYED)) pruneKeyed(answer.at());
        if (repliesWritten++ % REPLIES_BETWEEN_PRUNES != 0) return;
        update(
                "DELETE FROM request WHERE answered < ? AND id IN (SELECT id FROM request ORDER BY id LIMIT ?)",
                Codec.micros(answer.at().minus(REPLIES_KEPT)),
                2 * REPLIES_BETWEEN_PRUNES);
    }

    /** These do not sort by their time, so all of them are looked at, and seldom. */
    private void pruneKeyed(Instant now) {
        if (now.isBefore(keyedPruneDue)) return;
        keyedPruneDue = now.plus(BETWEEN_KEYED_PRUNES);
        update(
                "DELETE FROM request WHERE id >= ? AND answered < ?",
                Keys.of(Command.KEYED),
                Codec.micros(now.minus(REPLIES_KEPT)));
    }

    private void writeEntry(EntryName name, Optional<Entry> entry) {
        byte[] key = Keys.of(name.key());
        if (entry.isPresent())
            update(
                    "INSERT INTO entry VALUES (?, ?, ?) ON CONFLICT (kind, key) DO UPDATE SET record = excluded.record",
                    name.kind(),
                    key,
                    Codec.encode(entry.get()));
        else update("DELETE FROM entry WHERE kind = ? AND key = ?", name.kind(), key);
    }

    private void update(String sql, @Nullable Object... parameters) {
        begin();
        database.gather(sql, parameters);
    }

    private void begin() {
        if (inTransaction) return;
        inTransaction = true;
        engine.beginWriting(database);
    }
}
