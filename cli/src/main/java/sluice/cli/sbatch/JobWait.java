package sluice.cli.sbatch;

import java.util.List;
import java.util.Objects;
import sluice.api.Cluster;
import sluice.api.JobView;
import sluice.cli.command.Context;
import sluice.cli.command.Mailbox;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;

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
                    List<JobView> records = cluster.find(job);
                    // A job can be requeued even after its end, and so between the two reads.
                    if (records.stream().allMatch(view -> view.job().hasEnded())) {
                        return records.stream()
                                .mapToInt(view -> status(view.job()))
                                .max()
                                .orElse(1);
                    }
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
}
