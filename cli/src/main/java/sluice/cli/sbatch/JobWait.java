package sluice.cli.sbatch;

import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import sluice.api.Cluster;
import sluice.cli.command.Context;
import sluice.cli.command.Mailbox;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.query.HistoryFilter;

/** --wait: sleeps until the whole job has ended, through any requeue. */
final class JobWait {
    /** A job can be requeued even after its end, and so between two reads. */
    private static final int NOT_ENDED = -1;

    private JobWait() {}

    /** The highest exit code of the job's tasks or components. One that failed without an exit code counts as 1. */
    static int exitStatus(Context context, JobId id) {
        Cluster cluster = context.cluster();
        List<JobRef> job = List.of(JobRef.of(id));
        var events = Mailbox.of(context.terminal());
        try (var _ = cluster.watch(id, events::wake)) {
            while (true) {
                if (cluster.live(job).isEmpty()) {
                    // One record at a time, since a million tasks would not fit in memory.
                    var statuses = new IntSummaryStatistics();
                    cluster.history(
                            HistoryFilter.ALL.withJobs(job),
                            record -> statuses.accept(status(record.view().job())));
                    if (statuses.getMin() != NOT_ENDED) return statuses.getCount() == 0 ? 1 : statuses.getMax();
                }
                events.next();
            }
        }
    }

    private static int status(Job job) {
        if (!job.hasEnded()) return NOT_ENDED;
        Ending ending = Objects.requireNonNull(job.ending());
        if (ending.state() == JobState.COMPLETED) return 0;
        return ending.exit().signal() == 0 && ending.exit().code() != 0
                ? ending.exit().code()
                : 1;
    }
}
