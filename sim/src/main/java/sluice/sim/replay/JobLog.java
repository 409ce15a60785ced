package sluice.sim.replay;

import java.util.Comparator;
import java.util.List;

/**
 * A workload that is ready to replay.
 *
 * @param jobs by arrival, and within a second as the log has them
 * @param dropped the records that cannot be replayed
 */
public record JobLog(String name, List<LoggedJob> jobs, List<Omissions.Omission> dropped) {
    public JobLog {
        jobs = jobs.stream()
                .sorted(Comparator.comparingLong(LoggedJob::submitted))
                .toList();
    }
}
