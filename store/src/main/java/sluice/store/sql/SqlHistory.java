package sluice.store.sql;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.blob.Blob;
import sluice.model.blob.BlobId;
import sluice.model.feed.Bulletin;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.query.HistoryFilter;
import sluice.model.query.JobQuery;
import sluice.model.step.Step;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.text.Bytes;
import sluice.store.History;
import sluice.store.StoreException;
import sluice.store.codec.Codec;

/**
 * Reads on a few connections of its own. A search first finds its keys, and then reads a page of records at a time, so
 * that no transaction is open while a slow reader is served: one would keep the write-ahead log from being reset.
 */
public final class SqlHistory implements History, AutoCloseable {
    private static final int MAX_CONNECTIONS = 4;
    private static final int PAGE_SIZE = 500;

    /** A search that finds this many is made for so many ids at a time, so that a slow reader holds few keys. */
    private static final int WINDOW = 5_000;

    private static final String JOBS = "SELECT id, restarts, record FROM job WHERE id IN %s";
    private static final String STEPS = "SELECT job, restarts, record FROM step WHERE job IN %s AND step >= "
            + StepId.BATCH.value() + " ORDER BY job, restarts, step";

    private final Engine engine;
    private final Semaphore permits = new Semaphore(MAX_CONNECTIONS);
    private final Queue<Database> idle = new ConcurrentLinkedQueue<>();

    /**
     * One attempt that a search found.
     *
     * @param folded read during the search: tasks may leave such a record at any moment, and would then be missed
     */
    private record Found(
            int family,
            int task,
            int id,
            int restarts,
            @Nullable Job folded) {
        static final Comparator<Found> ORDER = Comparator.comparingInt(Found::family)
                .thenComparing(found -> found.folded() != null)
                .thenComparingInt(Found::task)
                .thenComparingInt(Found::id)
                .thenComparingInt(Found::restarts);

        Attempt attempt() {
            return new Attempt(id, restarts);
        }
    }

    private record Attempt(int id, int restarts) {}

    private record Row(Job job, List<Step> steps) {}

    public SqlHistory(Engine engine) {
        this.engine = engine;
    }

    @Override
    public void read(HistoryFilter filter, BiConsumer<Job, List<Step>> reader) {
        if (!filter.jobs().isEmpty()) {
            hand(inTransaction(database -> byJobs(database, filter)), filter, reader);
            return;
        }
        Supplier<JobSearch> whole =
                () -> narrowed(new JobSearch(), filter, filter.names().isEmpty() ? "ended" : "+ended", "name");
        HistoryFilter.Ended ended = filter.ended();
        if (ended != null && ended.last() < Integer.MAX_VALUE) {
            hand(using(database -> find(database, whole.get().lastEnded(ended.last()))), filter, reader);
            return;
        }
        List<Found> few = using(database -> find(database, whole.get().atMost(WINDOW)));
        if (few.size() < WINDOW) {
            hand(few, filter, reader);
            return;
        }
        record Span(long first, long last) {}
        Span span = using(database -> whole.get()
                        .select(
                                database,
                                "min(+family), max(+family)",
                                row -> new Span(row.getLong(1), row.getLong(2))))
                .getFirst();
        for (long first = span.first(); first <= span.last(); first += WINDOW) {
            JobSearch window = new JobSearch().where("family BETWEEN ? AND ?", first, first + WINDOW - 1);
            hand(
                    using(database -> find(database, narrowed(window, filter, "+ended", "substr(name, 1)"))),
                    filter,
                    reader);
        }
    }

    private void hand(List<Found> found, HistoryFilter filter, BiConsumer<Job, List<Step>> reader) {
        Map<JobId, List<JobRef>> refs = filter.jobs().stream().collect(Collectors.groupingBy(JobRef::id));
        for (int start = 0; start < found.size(); start += PAGE_SIZE) {
            List<Found> page = found.subList(start, Math.min(found.size(), start + PAGE_SIZE));
            for (Row row : inTransaction(database -> fetch(database, page, filter.withSteps()))) {
                Job job = row.job();
                boolean wanted = refs.isEmpty()
                        || Stream.of(job.id(), job.family())
                                .flatMap(id -> refs.getOrDefault(id, List.of()).stream())
                                .anyMatch(ref -> ref.matches(job));
                if (wanted) reader.accept(job, row.steps());
            }
        }
    }

    /** The columns only narrow the search, which goes on in ever larger strides until the page is full. */
    @Override
    public List<Job> page(JobQuery query) {
        var page = new ArrayList<Job>();
        JobId after = query.after();
        for (int stride = query.limit(); ; stride = Math.min(WINDOW, 4 * stride)) {
            JobSearch search = narrowed(new JobSearch(), query.filter().withEveryAttempt(false), "+ended", "name")
                    .matchingAny(query.filter().jobs())
                    .oneOf("state", query.states().stream().map(JobState::name).toList())
                    .inOrder(query.newestFirst(), after, stride);
            if (query.ended() != null) search.where(query.ended() ? "+ended IS NOT NULL" : "+ended IS NULL");
            List<Job> found = using(search::jobs);
            found.stream()
                    .filter(query::matches)
                    .limit(query.limit() - page.size())
                    .forEach(page::add);
            if (page.size() == query.limit() || found.size() < stride) return page;
            after = found.getLast().id();
        }
    }

    @Override
    public List<Job> endedSince(Instant since) {
        return using(new JobSearch().where("ended >= ?", Codec.micros(since)).latestOnly()::jobs);
    }

    @Override
    public Optional<Job> job(JobId id) {
        return first("SELECT record FROM job WHERE id = ? ORDER BY restarts DESC LIMIT 1", Job.class, id.value());
    }

    @Override
    public Optional<Step> step(StepKey key) {
        return first(
                "SELECT record FROM step WHERE job = ? AND restarts = ? AND step = ?",
                Step.class,
                key.job().value(),
                key.restarts(),
                key.step().value());
    }

    @Override
    public Bytes content(BlobId id) {
        // The driver gives null for an empty BLOB.
        Database.RowReader<Bytes> bytes = row -> new Bytes(Objects.requireNonNullElse(row.getBytes(1), new byte[0]));
        Bytes content =
                using(database -> database.query("SELECT bytes FROM content WHERE hash = ?", bytes, id.hash())).stream()
                        .findFirst()
                        .orElseThrow(
                                () -> new StoreException("The store has lost the content " + id.hash() + ".", null));
        // A script with a changed byte must not run.
        if (new Blob(content).id().equals(id)) return content;
        throw new StoreException("The stored script or environment " + id.hash() + " is damaged.", null);
    }

    @Override
    public List<Bulletin> bulletinsAfter(long number) {
        return using(database -> Bulletins.after(database, number));
    }

    @Override
    public void expired(Instant endedBefore, Predicate<List<JobId>> taker) {
        int last = 0;
        do {
            int after = last;
            Purging.Page page = inTransaction(database -> new Purging(database, endedBefore).find(after));
            last = taker.test(page.ids()) ? page.last() : 0;
        } while (last != 0);
    }

    @Override
    public void close() {
        for (Database database = idle.poll(); database != null; database = idle.poll()) database.close();
    }

    private static List<Found> byJobs(Database database, HistoryFilter filter) {
        var found = new TreeSet<>(Found.ORDER);
        // A search for several would read all the tasks of an array of which only a few are named.
        Stream<List<JobRef>> alone =
                filter.jobs().stream().filter(ref -> ref.tasks() != null).map(List::of);
        Stream<List<JobRef>> together =
                filter.jobs().stream().filter(ref -> ref.tasks() == null).gather(Gatherers.windowFixed(PAGE_SIZE));
        Stream.concat(alone, together)
                .forEach(refs -> found.addAll(
                        find(database, narrowed(new JobSearch().matchingAny(refs), filter, "+ended", "name"))));
        return List.copyOf(found);
    }

    /** A '+' or a function keeps the planner from preferring a column's index to a more selective one. */
    private static JobSearch narrowed(JobSearch search, HistoryFilter filter, String ended, String name) {
        search.oneOf("uid", filter.uids())
                .oneOf(name, filter.names().stream().map(Keys::of).toList());
        Instant from = filter.from();
        Instant to = filter.to();
        HistoryFilter.Ended ending = filter.ended();
        if (ending != null) {
            search.where(ended + " >= ?", from == null ? 0 : Codec.micros(from))
                    .oneOf("state", ending.states().stream().map(JobState::name).toList());
        } else if (from != null) {
            search.where("(" + ended + " IS NULL OR " + ended + " >= ?)", Codec.micros(from));
        }
        if (to != null) search.where("submitted <= ?", Codec.micros(to));
        return filter.everyAttempt() ? search : search.latestOnly();
    }

    private static List<Found> find(Database database, JobSearch search) {
        List<Found> found = search.select(
                database, "family, first_task, id, restarts, CASE WHEN first_task < last_task THEN record END", row -> {
                    byte[] folded = row.getBytes(5);
                    return new Found(
                            row.getInt(1),
                            row.getInt(2),
                            row.getInt(3),
                            row.getInt(4),
                            folded == null ? null : Codec.decode(folded, Job.class));
                });
        return found.stream().sorted(Found.ORDER).toList();
    }

    /** With two statements, since each may be a round trip. It leaves out what has been purged since the search. */
    private static List<Row> fetch(Database database, List<Found> page, boolean withSteps) {
        Map<Attempt, List<Job>> jobs = records(database, JOBS, page, Job.class);
        Map<Attempt, List<Step>> steps = withSteps ? records(database, STEPS, page, Step.class) : Map.of();
        var rows = new ArrayList<Row>();
        for (Found found : page) {
            if (found.folded() != null) rows.add(new Row(found.folded(), List.of()));
            for (Job job : jobs.getOrDefault(found.attempt(), List.of()))
                rows.add(new Row(job, job.run() == null ? List.of() : steps.getOrDefault(found.attempt(), List.of())));
        }
        return rows;
    }

    /** Those of the attempts that were not read during the search. */
    private static <T> Map<Attempt, List<T>> records(
            Database database, String select, List<Found> page, Class<T> type) {
        var records = new HashMap<Attempt, List<T>>();
        for (Found found : page) if (found.folded() == null) records.put(found.attempt(), new ArrayList<>());
        if (records.isEmpty()) return records;
        Object[] ids = records.keySet().stream().map(Attempt::id).distinct().toArray();
        database.query(
                select.formatted(JobSearch.places(ids.length)),
                row -> {
                    List<T> wanted = records.get(new Attempt(row.getInt(1), row.getInt(2)));
                    return wanted != null && wanted.add(Codec.decode(row.getBytes(3), type));
                },
                ids);
        return records;
    }

    private <T> Optional<T> first(String sql, Class<T> type, Object... parameters) {
        return using(database -> database.records(sql, type, parameters)).stream()
                .findFirst();
    }

    private <T> T inTransaction(Function<Database, T> work) {
        return using(database -> {
            engine.beginReading(database);
            T result = work.apply(database);
            database.update("COMMIT");
            return result;
        });
    }

    private <T> T using(Function<Database, T> work) {
        permits.acquireUninterruptibly();
        Database database = idle.poll();
        try {
            if (database == null) database = engine.connect();
            T result = work.apply(database);
            idle.add(database);
            database = null;
            return result;
        } finally {
            permits.release();
            // After a failure it may be in a transaction, so it is not used again.
            if (database != null) database.close();
        }
    }
}
