package sluice.web.output;

import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.api.OwnersFiles;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.Run;
import sluice.model.job.Work;
import sluice.model.refusal.Code;
import sluice.web.jobs.Targets;
import sluice.web.route.Problem;

/** One stream of one attempt of a job. It is empty until the attempt has made its file. One thread owns it. */
final class JobOutput implements AutoCloseable {
    /** File times come from a coarser clock than a job's start does. */
    private static final Duration CLOCK_SLACK = Duration.ofMillis(20);

    private final Cluster cluster;
    private final JobRef ref;
    private final boolean errors;
    private final OwnersFiles files;
    private Job job;
    private boolean superseded;
    private OwnersFiles.@Nullable File file;

    /** Throws a {@link Problem} unless the job has output, and the caller may read it. */
    JobOutput(Cluster cluster, JobRef ref, boolean errors, OwnersFiles files) {
        this.cluster = cluster;
        this.ref = ref;
        this.errors = errors;
        this.files = files;
        job = Targets.record(cluster, ref).job();
        if (!cluster.caller().mayControl(job.owner()))
            throw refused(403, Code.ACCESS_DENIED.name(), "is " + job.owner().name() + "'s, and so is its output.");
        if (job.batch() == null)
            throw refused(409, Code.BATCH_ONLY.name(), "is not a batch job: its output goes to srun or salloc.");
    }

    int restarts() {
        return job.restarts();
    }

    /** Whether nothing more will be written, as of the last {@link #refresh}. */
    boolean isComplete() {
        return superseded || job.hasEnded();
    }

    Cluster.Registration watch(Runnable onChange) {
        return cluster.watch(job.id(), onChange);
    }

    void refresh() {
        Job latest = Targets.record(cluster, ref).job();
        superseded = job.run() != null && latest.restarts() != job.restarts();
        if (!superseded) job = latest;
    }

    long size() throws IOException {
        return piece(0, 0).map(OwnersFiles.Piece::fileSize).orElse(0L);
    }

    /** None at the end of what there is. */
    byte[] read(long offset, int maxBytes) throws IOException {
        return piece(offset, maxBytes).map(OwnersFiles.Piece::bytes).orElse(new byte[0]);
    }

    @Override
    public void close() throws IOException {
        if (file != null) file.close();
    }

    private Optional<OwnersFiles.Piece> piece(long offset, int maxBytes) throws IOException {
        Run run = job.run();
        Work.Batch batch = Objects.requireNonNull(job.batch());
        String path = job.batchFile(errors && batch.error() != null ? batch.error() : batch.output());
        if (run == null || path.equals("/dev/null")) return Optional.empty();
        if (file == null) file = files.open(job.owner(), path);
        Optional<OwnersFiles.Piece> piece = file.read(offset, maxBytes);
        if (!isComplete()) {
            // What an earlier job left under that name is about to be overwritten.
            return piece.filter(found ->
                    batch.append() || !found.modified().isBefore(run.started().minus(CLOCK_SLACK)));
        }
        if (piece.isPresent()) return piece;
        throw refused(404, "NO_OUTPUT", "has no " + path + ": it was never made, is gone, or is only on its node.");
    }

    private Problem refused(int status, String code, String predicate) {
        return new Problem(status, code, Targets.ID, "Job " + ref + " " + predicate);
    }
}
