package sluice.store.sql;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.model.blob.BlobId;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.step.Step;
import sluice.model.text.Bytes;
import sluice.store.StoreException;
import sluice.store.codec.Codec;

/**
 * Deletes old jobs. A reader finds them, which may take long, and the writer deletes a few rows at a time. An array or a
 * heterogeneous job is old only once all of it is, so whatever lives keeps the records that it may need.
 */
final class Purging {
    static final String ADD_USE = "INSERT INTO content_use VALUES (?, ?) ON CONFLICT DO NOTHING";

    /** Of jobs and steps, for one transaction: a few milliseconds' worth. */
    private static final int MAX_ROWS = 100;

    private static final int FAMILIES_A_PAGE = 500;
    private static final int KEY_DIGITS = 15;

    private final Database database;
    private final long cutOff;
    private int rowsLeft = MAX_ROWS;

    /** The old records of some families, and the family to go on after; 0 if no later one is old. */
    record Page(List<JobId> ids, int last) {}

    Purging(Database database, Instant endedBefore) {
        this.database = database;
        cutOff = Codec.micros(endedBefore);
    }

    /** Two contents with one key merely keep each other. */
    static long key(BlobId content) {
        return Long.parseLong(content.hash(), 0, KEY_DIGITS, 16);
    }

    /** In {@code content_use}, a job's steps are told from its family by the sign. */
    static int stepsOf(JobId job) {
        return -job.value();
    }

    Page find(int afterFamily) {
        record Family(int id, long submitted, boolean old) {}
        List<Family> families = database.query(
                "SELECT family, min(submitted), count(*) - count(ended), max(ended) FROM job WHERE family > ?"
                        + " GROUP BY family ORDER BY family LIMIT ?",
                row -> new Family(row.getInt(1), row.getLong(2), row.getLong(3) == 0 && row.getLong(4) < cutOff),
                afterFamily,
                FAMILIES_A_PAGE);
        var ids = new ArrayList<JobId>();
        for (Family family : families) {
            if (!family.old()) continue;
            // Failures go last, so that a half-deleted array is never taken for a success.
            ids.addAll(database.query(
                    "SELECT id FROM job WHERE family = ? GROUP BY id"
                            + " ORDER BY max(CASE WHEN state = 'COMPLETED' THEN restarts ELSE -1 END) = max(restarts) DESC, id",
                    row -> new JobId(row.getInt(1)),
                    family.id()));
        }
        boolean more = families.stream().anyMatch(family -> family.submitted() < cutOff);
        return new Page(ids, more ? families.getLast().id() : 0);
    }

    /** Returns how many of them, from the first, are dealt with. The transaction must be open. */
    int delete(List<JobId> ids) {
        Singletons.useJobIdsUpTo(database, 0);
        Bulletins.purge(database, cutOff);
        int done = 0;
        while (done < ids.size() && rowsLeft > 0 && delete(ids.get(done))) done++;
        return done;
    }

    /** False if it has more steps than may go now. */
    private boolean delete(JobId id) {
        rowsLeft--;
        record Latest(int family, boolean old, Bytes record) {}
        record StepRow(int restarts, int step, Bytes record) {}
        List<Latest> found = database.query(
                "SELECT family, coalesce(ended, ?), record FROM job WHERE id = ? ORDER BY restarts DESC LIMIT 1",
                row -> new Latest(row.getInt(1), row.getLong(2) < cutOff, new Bytes(row.getBytes(3))),
                cutOff,
                id.value());
        if (found.isEmpty() || !found.getFirst().old()) return true; // Requeued meanwhile.
        List<StepRow> steps = database.query(
                "SELECT restarts, step, record FROM step WHERE job = ? LIMIT ?",
                row -> new StepRow(row.getInt(1), row.getInt(2), new Bytes(row.getBytes(3))),
                id.value(),
                MAX_ROWS);
        for (StepRow step : steps) {
            database.update(
                    "DELETE FROM step WHERE job = ? AND restarts = ? AND step = ?",
                    id.value(),
                    step.restarts(),
                    step.step());
            readable(step.record(), Step.class).ifPresent(each -> release(each.environment(), stepsOf(id)));
        }
        rowsLeft -= steps.size();
        if (steps.size() == MAX_ROWS) return false;
        database.update("DELETE FROM job WHERE id = ?", id.value());
        int family = found.getFirst().family();
        if (database.number("SELECT count(*) FROM (SELECT 1 FROM job WHERE family = ? LIMIT 1) kin", family) == 0) {
            readable(found.getFirst().record(), Job.class).ifPresent(job -> {
                release(job.script(), family);
                release(job.environment(), family);
            });
        }
        return true;
    }

    /** A damaged record must not fail the batch that deletes it, again and again. Its content stays. */
    private static <T> Optional<T> readable(Bytes record, Class<T> type) {
        try {
            return Optional.of(Codec.decode(record.array(), type));
        } catch (StoreException _) {
            return Optional.empty();
        }
    }

    private void release(@Nullable BlobId content, int user) {
        if (content == null) return;
        database.update("DELETE FROM content_use WHERE content = ? AND job = ?", key(content), user);
        database.update(
                "DELETE FROM content WHERE hash = ? AND NOT EXISTS (SELECT 1 FROM content_use WHERE content = ?)",
                content.hash(),
                key(content));
    }
}
