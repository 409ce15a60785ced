package sluice.store.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import sluice.model.job.Job;
import sluice.model.step.Step;
import sluice.store.codec.Codec;
import sluice.store.codec.Repeats;

/** Reads the live jobs. Decoding is most of that, so a second thread takes a share of a long queue whenever it is free. */
final class JobLoader {
    private static final int ROWS_A_SHARE = 2_000;

    private final Repeats ours = new Repeats();
    private final Repeats helpers = new Repeats();
    private final List<CompletableFuture<List<Job>>> shares = new ArrayList<>();
    private CompletableFuture<List<Job>> helping = CompletableFuture.completedFuture(List.of());
    private List<byte[]> rows = new ArrayList<>();

    private JobLoader() {}

    static List<Job> load(Database database) {
        var loader = new JobLoader();
        database.query("SELECT record FROM job WHERE ended IS NULL", row -> loader.take(row.getBytes(1)));
        return loader.finish();
    }

    /** The live steps of those jobs. */
    static List<Step> steps(Database database) {
        var repeats = new Repeats();
        return database.query(
                "SELECT step.record FROM step CROSS JOIN job WHERE step.job = job.id AND step.restarts = job.restarts"
                        + " AND +job.ended IS NULL AND step.live = 1",
                row -> Codec.decode(row.getBytes(1), Step.class, repeats));
    }

    private boolean take(byte[] row) {
        rows.add(row);
        if (rows.size() < ROWS_A_SHARE) return true;
        List<byte[]> share = rows;
        rows = new ArrayList<>();
        if (!helping.isDone()) return shares.add(CompletableFuture.completedFuture(decode(share, ours)));
        helping = CompletableFuture.supplyAsync(() -> decode(share, helpers));
        return shares.add(helping);
    }

    private List<Job> finish() {
        var jobs = new ArrayList<Job>();
        try {
            shares.forEach(share -> jobs.addAll(share.join()));
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
        jobs.addAll(decode(rows, ours));
        return jobs;
    }

    private static List<Job> decode(List<byte[]> share, Repeats repeats) {
        return share.stream().map(row -> Codec.decode(row, Job.class, repeats)).toList();
    }
}
