package sluice.store.sqlite;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.model.array.IndexSet;
import sluice.model.blob.Blob;
import sluice.model.command.Reply;
import sluice.model.event.EditedPartitions;
import sluice.model.event.Entries;
import sluice.model.event.Entry;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.job.ArrayPart;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.node.NodeStatus;
import sluice.model.query.Outcome;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.text.Text;
import sluice.store.Journal;
import sluice.store.codec.Codec;

/** Keeps only the last version of each job and step of a transaction, so a job that starts at once is written once. */
final class SqliteJournal implements Journal {
    private static final Duration REPLIES_KEPT = Duration.ofDays(7);
    private static final int REPLIES_BETWEEN_PRUNES = 1_000;
    private static final String PARTITIONS = "partitions";

    private final Database database;
    private final Map<Attempt, Job> jobs = new LinkedHashMap<>();
    private final Map<StepKey, Step> steps = new LinkedHashMap<>();
    /** Empty for one that was deleted. */
    private final Map<EntryName, Optional<Entry>> entries = new LinkedHashMap<>();

    private boolean inTransaction;
    private long repliesWritten;

    private record Attempt(JobId id, int restarts) {}

    private record EntryName(String kind, String key) {
        static EntryName of(Entry entry) {
            return new EntryName(Entries.kindOf(entry), entry.key());
        }
    }

    SqliteJournal(Database database) {
        this.database = database;
    }

    @Override
    public SavedState load() {
        jobs.clear();
        steps.clear();
        entries.clear();
        if (inTransaction) database.rollBack();
        inTransaction = false;
        List<Step> liveSteps = database.records(
                "SELECT step.record FROM job CROSS JOIN step ON step.job = job.id AND step.restarts = job.restarts"
                        + " WHERE job.ended IS NULL AND step.live",
                Step.class);
        List<EditedPartitions> partitions =
                database.records("SELECT record FROM singleton WHERE name = ?", EditedPartitions.class, PARTITIONS);
        return new SavedState(
                database.records("SELECT record FROM job WHERE ended IS NULL", Job.class),
                liveSteps,
                database.records("SELECT record FROM node", NodeStatus.class),
                partitions.isEmpty() ? null : partitions.getFirst(),
                Entries.KINDS.stream()
                        .<Entry>flatMap(
                                kind -> database
                                        .records("SELECT record FROM entry WHERE kind = ?", kind, kind.getSimpleName())
                                        .stream())
                        .toList(),
                (int) database.number("SELECT coalesce(max(id), 0) FROM job"));
    }

    @Override
    public void write(List<Event> events) {
        for (Event event : events) {
            switch (event) {
                case Event.JobChanged(Job job) -> jobs.put(new Attempt(job.id(), job.restarts()), job);
                case Event.StepChanged(Step step) -> steps.put(step.key(), step);
                case Event.BlobAdded(Blob blob) ->
                    update(
                            "INSERT OR IGNORE INTO content VALUES (?, ?)",
                            blob.id().hash(),
                            blob.content().array());
                case Event.NodeChanged(NodeStatus node) ->
                    update("REPLACE INTO node VALUES (?, ?)", node.name(), Codec.encode(node));
                case Event.PartitionsChanged(EditedPartitions partitions) ->
                    update("REPLACE INTO singleton VALUES (?, ?)", PARTITIONS, Codec.encode(partitions));
                case Event.EntrySaved(Entry entry) -> entries.put(EntryName.of(entry), Optional.of(entry));
                case Event.EntryDeleted(Entry entry) -> entries.put(EntryName.of(entry), Optional.empty());
                case Event.ContactChanged _, Event.Configured _, Event.PowerOrdered _ -> {}
            }
        }
    }

    @Override
    public void remember(String requestId, Reply reply, Instant now) {
        update("INSERT INTO request VALUES (?, ?, ?)", requestId, Codec.micros(now), Codec.encode(reply));
        if (repliesWritten++ % REPLIES_BETWEEN_PRUNES != 0) return;
        update(
                "DELETE FROM request WHERE answered < ? AND id IN (SELECT id FROM request ORDER BY id LIMIT ?)",
                Codec.micros(now.minus(REPLIES_KEPT)),
                2 * REPLIES_BETWEEN_PRUNES);
    }

    @Override
    public void commit() {
        flush();
        if (inTransaction) database.update("COMMIT");
        inTransaction = false;
    }

    @Override
    public Optional<Reply> replyTo(String requestId) {
        return database.records("SELECT reply FROM request WHERE id = ?", Reply.class, requestId).stream()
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

    private JobSearch searchEnded(JobRef ref) {
        flush();
        return new JobSearch().matching(ref).latestOnly().where("+ended IS NOT NULL");
    }

    private void flush() {
        jobs.values().forEach(this::writeJob);
        jobs.clear();
        for (Step step : steps.values()) {
            StepKey key = step.key();
            update(
                    "INSERT INTO step VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET live = excluded.live, record = excluded.record",
                    key.job().value(),
                    key.restarts(),
                    key.step().value(),
                    step.ending() == null,
                    Codec.encode(step));
        }
        steps.clear();
        entries.forEach(this::writeEntry);
        entries.clear();
    }

    private void writeEntry(EntryName name, Optional<Entry> entry) {
        byte[] key = Text.encode(name.key());
        if (entry.isPresent())
            update("REPLACE INTO entry VALUES (?, ?, ?)", name.kind(), key, Codec.encode(entry.get()));
        else update("DELETE FROM entry WHERE kind = ? AND key = ?", name.kind(), key);
    }

    private void writeJob(Job job) {
        ArrayPart array = job.array();
        Run run = job.run();
        update(
                """
                INSERT INTO job VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                first_task = excluded.first_task, last_task = excluded.last_task, name = excluded.name,
                state = excluded.state, started = excluded.started, ended = excluded.ended, record = excluded.record
                """,
                job.id().value(),
                job.restarts(),
                job.family().value(),
                array == null ? null : array.indices().first(),
                array == null ? null : array.indices().last(),
                job.owner().uid(),
                Text.encode(job.spec().name()),
                job.state().name(),
                Codec.micros(job.submitted()),
                run == null ? null : Codec.micros(run.started()),
                job.phase() instanceof Phase.Ended(var _, Ending ending) ? Codec.micros(ending.at()) : null,
                Codec.encode(job));
    }

    private void update(String sql, @Nullable Object... parameters) {
        if (!inTransaction) {
            inTransaction = true;
            database.update("BEGIN IMMEDIATE");
        }
        database.update(sql, parameters);
    }
}
