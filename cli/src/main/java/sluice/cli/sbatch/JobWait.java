package sluice.cli.sbatch;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.cli.command.Context;
import sluice.cli.command.Mailbox;
import sluice.cli.follow.Endings;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.query.HistoryFilter;

/** --wait: sleeps until the whole job has ended, through any requeue. */
final class JobWait {
    private JobWait() {}

    /** The highest exit code of the job's tasks or components. One that failed without an exit code counts as 1. */
    static int exitStatus(Context context, JobId id) {
        Cluster cluster = context.cluster();
        List<JobRef> job = List.of(JobRef.of(id));
        var events = Mailbox.of(context.terminal());
        try (var _ = cluster.watch(id, events::wake)) {
            while (true) {
                if (cluster.live(job).isEmpty()) {
                    var outcome = new Outcome();
                    cluster.history(
                            HistoryFilter.ALL.withJobs(job),
                            record -> outcome.add(record.view().job()));
                    if (!outcome.unfinished) return outcome.report(context);
                }
                events.next();
            }
        }
    }

    private static int status(Job job) {
        Ending ending = Objects.requireNonNull(job.ending());
        if (ending.state() == JobState.COMPLETED) return 0;
        return ending.exit().signal() == 0 && ending.exit().code() != 0
                ? ending.exit().code()
                : 1;
    }

    /** Takes one record at a time, since a million tasks would not fit in memory. */
    private static final class Outcome {
        private @Nullable Job worst;

        /** A job can be requeued even after its end, and so between two reads. */
        private boolean unfinished;

        void add(Job job) {
            if (!job.hasEnded()) unfinished = true;
            else if (worst == null || status(job) > status(worst)) worst = job;
        }

        /** Slurm says nothing, which leaves a person wondering at the status. */
        int report(Context context) {
            if (worst == null) return 1;
            int status = status(worst);
            if (status != 0) context.explain(Endings.describe(worst));
            return status;
        }
    }
}
