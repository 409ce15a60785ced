package sluice.store.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.array.IndexSet;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.store.codec.Codec;

/** Finds attempts by the indexed columns. It may find too many for a {@link JobRef}, whose own test then decides. */
final class JobSearch {
    private static final String LATEST =
            "NOT EXISTS (SELECT 1 FROM job later WHERE later.id = job.id AND later.restarts > job.restarts)";

    /** In two parts, each with an index, so that finding one task does not read all those before it. */
    private static final String AMONG_TASKS = """
            (id, restarts) IN (SELECT id, restarts FROM job WHERE family = ? AND first_task BETWEEN ? AND ?
            UNION ALL SELECT id, restarts FROM job WHERE family = ? AND first_task < last_task AND last_task >= ?)""";

    private final List<String> conditions = new ArrayList<>();
    private final List<Object> parameters = new ArrayList<>();
    private String limit = "";
    private List<Object> limitParameters = List.of();

    JobSearch matching(JobRef ref) {
        int id = ref.id().value();
        IndexSet tasks = ref.tasks();
        if (tasks == null) return where("(id = ? OR family = ?)", id, id);
        return where(AMONG_TASKS, id, tasks.first(), tasks.last(), id, tasks.first());
    }

    JobSearch matchingAny(List<JobRef> refs) {
        if (refs.size() <= 1) return refs.isEmpty() ? this : matching(refs.getFirst());
        List<Integer> ids =
                refs.stream().map(ref -> ref.id().value()).distinct().toList();
        return where(
                "(id IN %1$s OR family IN %1$s)".formatted(places(ids.size())),
                Collections.nCopies(2, ids).stream().flatMap(List::stream).toArray());
    }

    /** Any so many of them. */
    JobSearch atMost(int rows) {
        limit = " LIMIT " + rows;
        return this;
    }

    /** The first so many of those beyond an id. */
    JobSearch inOrder(boolean descending, @Nullable JobId after, int rows) {
        limit = " ORDER BY id" + (descending ? " DESC" : "") + " LIMIT ?";
        limitParameters = List.of(rows);
        return after == null ? this : where(descending ? "id < ?" : "id > ?", after.value());
    }

    /** So many of those that ended last. */
    JobSearch lastEnded(int rows) {
        limit = " ORDER BY ended DESC LIMIT ?";
        limitParameters = List.of(rows);
        return this;
    }

    JobSearch latestOnly() {
        return where(LATEST);
    }

    JobSearch where(String condition, Object... values) {
        conditions.add(condition);
        parameters.addAll(Arrays.asList(values));
        return this;
    }

    JobSearch oneOf(String column, Collection<?> values) {
        if (values.isEmpty()) return this;
        return where(column + " IN " + places(values.size()), values.toArray());
    }

    List<Job> jobs(Database database) {
        return select(database, "record", row -> Codec.decode(row.getBytes(1), Job.class));
    }

    <T> List<T> select(Database database, String columns, Database.RowReader<T> reader) {
        String filter = conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
        return database.query(
                "SELECT " + columns + " FROM job" + filter + limit,
                reader,
                Stream.concat(parameters.stream(), limitParameters.stream()).toArray());
    }

    static String places(int count) {
        return "(" + String.join(", ", Collections.nCopies(count, "?")) + ")";
    }
}
