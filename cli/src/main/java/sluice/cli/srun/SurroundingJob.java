package sluice.cli.srun;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import sluice.cli.allocation.NamedJob;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.request.Submitter;
import sluice.model.job.HetPart;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.refusal.Code;

/** Finds the job that SLURM_JOB_ID or --jobid names, and refuses one in which no step can start. */
final class SurroundingJob {
    private SurroundingJob() {}

    /** The job of each part. The parts share a job that is not heterogeneous. */
    static List<Job> components(Context context, List<SrunSettings> parts) {
        JobRef named = Objects.requireNonNull(parts.getFirst().job);
        Job job = NamedJob.find(context.cluster(), named)
                .orElseThrow(() -> unconfirmed(context, named, Code.INVALID_JOB_ID));
        if (job.state() == JobState.PENDING) throw unconfirmed(context, named, Code.JOB_PENDING);
        if (job.ending() != null) throw failure(context, "Slurm job " + named + " has expired", named);
        HetPart het = job.het();
        var jobs = new ArrayList<Job>();
        for (int index = 0; index < parts.size(); index++) {
            int group = parts.get(index).hetGroup;
            if (het == null ? group != index : het.offset() + group >= het.size()) {
                throw Exit.error(
                        1,
                        "Attempt to run a job step with het-group value of " + group
                                + ", but the job allocation has maximum value of "
                                + (het == null ? 0 : het.size() - 1));
            }
            JobId id = new JobId(job.id().value() + group);
            jobs.add(het == null ? job : context.cluster().job(id).orElseThrow().job());
        }
        return jobs;
    }

    private static Exit unconfirmed(Context context, JobRef job, Code why) {
        return failure(context, "Unable to confirm allocation for job " + job + ": " + why.slurmWording(), job);
    }

    private static Exit failure(Context context, String error, JobRef job) {
        return Exit.verbatim(
                Submitter.failureStatus(context.invocation(), "SLURM_EXIT_ERROR"),
                "srun: error: " + error,
                "srun: Check SLURM_JOB_ID environment variable. Expired or invalid job " + job);
    }
}
