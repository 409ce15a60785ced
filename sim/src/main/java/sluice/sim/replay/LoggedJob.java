package sluice.sim.replay;

import java.util.List;
import sluice.model.job.JobSpec;
import sluice.model.job.Origin;
import sluice.model.job.Work;
import sluice.model.user.User;

/**
 * A job to replay. Times are in seconds.
 *
 * @param number its id in the log
 * @param spec with the owner, all that the scheduler learns of it
 * @param run how long it takes, which only the simulated node knows
 */
public record LoggedJob(long number, User owner, JobSpec spec, long submitted, long run) {
    private static final Origin ORIGIN = new Origin("replay", "/", "", 0);
    private static final Work SCRIPT =
            new Work.Batch(null, List.of(), "/dev/null", "/dev/null", null, false, false, 0, List.of());

    /** A batch job that asks for nothing yet. */
    public static JobSpec named(String name) {
        return JobSpec.plain(name, ORIGIN, SCRIPT);
    }
}
